-- Everything here can be rebuilt from the documents, the labels and the models.
create table extractions (
    number integer primary key,
    tagger text not null,
    filter text not null,
    started_at text not null,
    finished_at text,
    counts text not null default '{}' -- JSON: its records, how they changed, and what became of the abstracts
);

-- How each document was last read, so that a run repeats only the steps whose inputs have changed.
create table readings (
    document integer primary key references documents,
    tagger text not null, -- changes whenever the spans would
    rules text not null, -- changes whenever the same spans would give other records
    filter text not null, -- changes whenever the filter's answer might
    outcome text not null check (outcome in ('read', 'filtered', 'screened', 'unlabelled', 'failed')),
    error text,
    spans text -- JSON [[start, end, label, score], ...]; null if it was not tagged
);

-- How the records of the latest runs differ from those of the run before. The first run has no rows.
create table record_changes (
    key integer primary key,
    run integer not null references extractions,
    document integer not null references documents,
    kind text not null check (kind in ('added', 'lost', 'altered')),
    earlier text, -- JSON: the fields of workbench.records.changes.Version
    later text
);
create index record_changes_by_run on record_changes (run, kind);
