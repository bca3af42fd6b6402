-- A row belongs to the runs from `added_in` up to, but not including, `removed_in`. So a run under way changes
-- nothing that readers see, and finishing it is one small write.
create table extracted (
    key integer primary key,
    document integer not null references documents,
    added_in integer not null,
    removed_in integer,
    material text,
    material_normalized text,
    polymer_class text,
    property text not null,
    property_text text not null,
    value real,
    low real,
    high real,
    uncertainty real,
    qualifier text,
    unit text,
    value_text text not null,
    flag text,
    components text not null,
    monomers text not null,
    conditions text not null,
    composition text not null,
    sentence text not null,
    confidence real not null,
    model text not null,
    sentence_start integer not null,
    sentence_end integer not null,
    material_start integer,
    material_end integer,
    property_start integer not null,
    property_end integer not null,
    value_start integer not null,
    value_end integer not null,
    as_reported text, -- JSON of the numbers and unit, where they were converted to the corpus's usual unit
    words text generated always as (
        replace(replace(replace(
            coalesce(material, '') || ' ' || coalesce(material_normalized, '') || ' ' || coalesce(polymer_class, '')
                || ' ' || property || ' ' || property_text || ' ' || sentence,
        '_{', ''), '^{', ''), '}', '')
    ) virtual
);
create index extracted_by_document on extracted (document);
create index extracted_by_property on extracted (property, added_in, removed_in);
create index extracted_removed on extracted (removed_in) where removed_in is not null;

create virtual table extracted_words using fts5 (words, content = extracted, content_rowid = key, detail = none);
create trigger extracted_added after insert on extracted
begin insert into extracted_words (rowid, words) values (new.key, new.words); end;
create trigger extracted_deleted after delete on extracted
begin insert into extracted_words (extracted_words, rowid, words) values ('delete', old.key, old.words); end;

create view published as
select * from extracted
where added_in <= (select max(number) from extractions where finished_at is not null)
    and (removed_in is null or removed_in > (select max(number) from extractions where finished_at is not null));

create view records as
select documents.id as document, doi, year, material, material_normalized, polymer_class, property, property_text,
    value, low, high, uncertainty, qualifier, unit, value_text, flag, components, monomers, conditions, composition,
    sentence, confidence, model
from documents join published on published.document = documents.key
order by documents.key, value_start, published.key;
