-- Other tables refer to a document by `key`; users know it by `id`.
create table documents (
    key integer primary key,
    id text not null unique,
    doi text collate nocase,
    title text,
    year integer,
    text text not null,
    source text not null,
    imported_at text not null,
    verbatim integer not null default 0, -- arrived with labels, so was not cleaned
    variant_of integer references documents -- the document that stands for this paper in the corpus
);
create index documents_by_doi on documents (doi) where doi is not null;
create index documents_by_paper on documents (variant_of) where variant_of is not null;

create trigger text_never_changes before update of text on documents
begin select raise(abort, 'stored text never changes'); end;

-- One document for each paper: what selection and extraction read.
create view corpus as select key, id, doi, title, year, text from documents where variant_of is null;

-- Every wording under which a document has arrived.
create table fingerprints (
    fingerprint blob not null,
    document integer not null references documents,
    primary key (fingerprint, document)
) without rowid;

-- What import left out: whole rows, and passages of abstracts that it kept.
create table dropped (
    key integer primary key,
    source text not null,
    place text not null, -- such as "line 12"
    title text not null,
    whole integer not null,
    reason text not null,
    text text not null,
    unique (source, place, title, reason)
);
create index dropped_by_kind on dropped (whole, key, reason);
create index dropped_by_reason on dropped (reason);
