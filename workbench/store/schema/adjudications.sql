-- One save by a curator. Its final labels are rows of `annotations` whose source is "adjudication KEY".
create table decisions (
    key integer primary key,
    curator text not null,
    summary text not null,
    created_at text not null
);

create table decided_documents (
    decision integer not null references decisions,
    document integer not null references documents,
    stamp integer not null, -- the key of the document's last annotation before the decision; 0 if there was none
    primary key (decision, document)
) without rowid;

-- Notes left with a skip that a curator has read. A new wording of the note is unread again.
create table read_skips (
    assignment integer not null references assignments,
    note text not null,
    primary key (assignment, note)
) without rowid;

-- The last search for suspect labels, best first. Each search replaces it.
create table suspects (
    key integer primary key autoincrement, -- never used twice, so an open page cannot dismiss a stranger
    document integer not null references documents,
    start integer not null,
    stop integer not null,
    labelled text not null, -- JSON [[start, end, label], ...]: the settled spans there at the time
    suggested text not null, -- likewise
    score real not null,
    evidence text not null,
    found_at text not null
);

-- Labels that a curator has confirmed. No later search offers them again.
create table dismissed_suspects (
    document integer not null references documents,
    start integer not null,
    stop integer not null,
    labelled text not null,
    curator text not null,
    created_at text not null
);
create index dismissed_suspects_by_document on dismissed_suspects (document);
