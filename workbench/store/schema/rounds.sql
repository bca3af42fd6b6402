create table annotators (
    name text primary key collate nocase,
    email text not null unique collate nocase,
    active integer not null default 1,
    -- Their project in Label Studio. An id alone could be reused, or mean something else on another server.
    project_id integer,
    project_created_at text,
    guideline_version text -- the version that the project shows
);

create table rounds (
    number integer primary key,
    purpose text not null default 'label' check (purpose in ('label', 'relabel')),
    suggested_by text not null,
    guideline_version text not null,
    started_at text not null,
    finished_at text
);

-- Rows are in the order in which the annotator meets them.
create table assignments (
    key integer primary key,
    round integer not null references rounds,
    document integer not null references documents,
    annotator text not null references annotators,
    served text not null check (served in ('prefilled', 'blind', 'check')),
    suggestions text not null, -- JSON [[start, end, label, score], ...]
    state text not null default 'waiting' check (state in ('waiting', 'submitted', 'skipped', 'withdrawn')),
    note text not null default '', -- left with a skip
    unique (round, annotator, document)
);
create index assignments_by_document on assignments (document);

-- What each person's work on each Label Studio task looked like when it was last pulled.
create table pulled (
    task text not null,
    user integer not null, -- Label Studio's id
    annotator text not null,
    fingerprint text not null,
    primary key (task, user)
) without rowid;

-- Marks this workspace's projects on a server that it shares with others.
create table identity (
    uid text not null,
    home text -- the folder from which it last reached a team's server, which tells a copy from the original
);
insert into identity (uid) values (lower(hex(randomblob(6))));
