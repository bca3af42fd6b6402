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
    ungrouped text, -- JSON of the cells as extracted, where accepted synonyms have changed them
    -- A row that a curator rejected or replaced is 'overruled': kept so that they can undo it, but shown nowhere.
    review text check (review in ('confirmed', 'edited', 'overruled')),
    correction integer -- the curator's decision that `review` comes from
);
create index extracted_by_document on extracted (document);
create index extracted_by_property on extracted (property);
create index extracted_by_material on extracted (material);
create index extracted_by_standard_name on extracted (material_normalized);
create index extracted_by_run on extracted (added_in, removed_in, review);
create index extracted_removed on extracted (removed_in) where removed_in is not null;
create index extracted_grouped on extracted (key) where ungrouped is not null;

create view published_run as select coalesce(max(number), 0) as run from extractions where finished_at is not null;

-- The plus signs keep the planner from choosing an index on the run, which nearly every row would match.
create view published as
select * from extracted
where +added_in <= (select run from published_run)
    and (+removed_in is null or +removed_in > (select run from published_run))
    and review is not 'overruled';

create view records as
select documents.id as document, doi, year, material, material_normalized, polymer_class, property, property_text,
    value, low, high, uncertainty, qualifier, unit, value_text, flag, components, monomers, conditions, composition,
    sentence, confidence, model, review
from documents join published on published.document = documents.key
order by documents.key, value_start, published.key;

-- The words of each abstract that has ever given a record, by the document's key.
create virtual table abstract_words using fts5 (words, content = '');

-- What searches and plots read: the columns that they filter and group by, as of the last run, in one Arrow file.
create table record_index (
    stamp integer not null default (random()),
    columns blob not null
);

-- The rows that have changed since. The triggers let any plain statement on a published row show at once.
create table touched_records (
    number integer primary key,
    stamp integer not null default (random()), -- tells this change from another with its number in a restored backup
    record integer not null
);
create trigger record_added after insert on extracted when new.added_in <= (select run from published_run)
begin insert into touched_records (record) values (new.key); end;
create trigger record_deleted after delete on extracted when old.added_in <= (select run from published_run)
begin insert into touched_records (record) values (old.key); end;
create trigger record_changed after update on extracted
when min(old.added_in, new.added_in) <= (select run from published_run)
    and not (old.removed_in is null and coalesce(new.removed_in, 0) > (select run from published_run))
begin insert into touched_records (record) values (new.key); end;
create trigger record_dated after update of year on documents when new.year is not old.year
begin insert into touched_records (record) select key from published where document = new.key; end;
