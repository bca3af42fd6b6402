-- Every state of the labels and the text that was published, or found in the folder.
create table guideline_versions (
    number integer primary key,
    stamp text not null, -- what annotations carry; a return to an earlier state has that state's stamp
    ontology text not null, -- JSON
    text text not null,
    author text, -- null if it was found in the folder
    note text not null,
    created_at text not null
);

-- The last row is the draft. Earlier ones let a save from an old page be merged, and a step be undone.
create table guideline_drafts (
    key integer primary key,
    base integer not null references guideline_versions,
    parent integer references guideline_drafts, -- where an undo leads
    ontology text not null,
    text text not null,
    author text,
    summary text not null,
    created_at text not null
);

-- How each term fared on the training documents. Each growth replaces all rows.
create table dictionary_entries (
    spelling text primary key, -- shared by a term's variants
    term text not null,
    label text not null,
    listed integer not null, -- the other dictionaries or the patterns find it
    grown integer not null, -- it, or its label, comes from the settled labels
    suggested integer not null,
    correct integer not null,
    documents integer not null,
    good integer not null
) without rowid;

-- A curator's word on a term, which stands above its precision.
create table dictionary_choices (
    spelling text primary key,
    used integer not null,
    curator text not null
) without rowid;
