-- Everything here can be rebuilt from the documents, the labels and the models.
create table extractions (
    number integer primary key,
    tagger text not null,
    filter text not null,
    started_at text not null,
    finished_at text
);

-- How each document was last read, so that a run repeats only the steps whose inputs have changed.
create table readings (
    document integer primary key references documents,
    tagger text not null, -- changes whenever the spans would
    rules text not null, -- changes whenever the same spans would give other records
    outcome text not null check (outcome in ('read', 'filtered', 'unlabelled', 'failed')),
    error text,
    spans text -- JSON [[start, end, label, score], ...]; null if it was not tagged
);
