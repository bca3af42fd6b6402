-- Other tables refer to a document by `key`; users know it by `id`.
create table documents (
    key integer primary key,
    id text not null unique,
    doi text,
    title text,
    year integer,
    text text not null,
    source text not null,
    imported_at text not null
);

-- One document for each paper: what selection and extraction read.
create view corpus as select key, id, doi, title, year, text from documents;
