create table annotators (
    name text primary key collate nocase,
    email text not null unique collate nocase,
    active integer not null default 1,
    -- Their project in Label Studio. An id alone could be reused, or mean something else on another server.
    project_id integer,
    project_created_at text,
    guideline_version text, -- the version that the project shows
    bookmark text -- JSON: which of its tasks the next pull need not read again
);

create table rounds (
    number integer primary key,
    purpose text not null default 'label' check (purpose in ('label', 'relabel')),
    suggested_by text not null,
    guideline_version text not null,
    started_at text not null,
    finished_at text, -- when it was trained on or cancelled; comparing and extracting come after
    cancelled integer not null default 0,
    plan text not null default '{}', -- JSON: what the operator asked for in starting it
    ending text not null default '{}' -- JSON: and in finishing it
);

-- The latest attempt at each stage of a round. A stage that has not begun has no row.
create table stages (
    round integer not null references rounds on delete cascade,
    name text not null,
    state text not null check (state in ('ahead', 'queued', 'running', 'waiting', 'done', 'skipped', 'failed')),
    changed_at text not null,
    outcome text not null default '', -- a sentence: what came of it, or why it failed
    figures text not null default '{}', -- JSON
    log text not null default '', -- of every attempt
    primary key (round, name)
);

-- Rows are in the order in which the annotator meets them.
create table assignments (
    key integer primary key,
    round integer not null references rounds,
    document integer not null references documents,
    annotator text not null references annotators,
    served text not null check (served in ('prefilled', 'blind', 'check')),
    suggestions text not null, -- JSON [[start, end, label, score], ...]
    model text, -- that made the suggestions, if one did
    state text not null default 'waiting' check (state in ('waiting', 'submitted', 'skipped', 'withdrawn')),
    note text not null default '', -- left with a skip
    unique (round, annotator, document)
);
create index assignments_by_document on assignments (document);
create index assignments_by_state on assignments (state, round);
create index annotations_by_round on annotations (round, document, annotator, seconds) where round is not null;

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
