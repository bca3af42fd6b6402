create table annotators (
    name text primary key collate nocase,
    email text not null unique collate nocase,
    created_at text not null
);

create table rounds (
    number integer primary key,
    suggested_by text not null,
    guideline_version text not null,
    started_at text not null,
    finished_at text
);

create table assignments (
    round integer not null references rounds,
    document integer not null references documents,
    annotator text not null references annotators,
    suggestions text not null, -- JSON [[start, end, label, score], ...]
    state text not null default 'waiting' check (state in ('waiting', 'submitted', 'skipped')),
    primary key (round, annotator, document)
);
create index assignments_by_document on assignments (document);
