-- A curator's decision about one record: one value of one material in one paper. A later one with the same subject takes its place.
create table corrections (
    key integer primary key,
    subject integer not null, -- the key of the first decision about this record
    action text not null check (action in ('confirmed', 'edited', 'rejected')),
    document integer not null references documents,
    value_start integer not null,
    value_end integer not null,
    materials text not null, -- JSON: those that the record has had, and those of others that share its value
    wrong_span integer not null, -- the abstract should go to annotators
    last_round integer not null, -- with `last_annotation`, tells which labelling came after the decision
    last_annotation integer not null,
    note text not null,
    curator text not null,
    created_at text not null,
    seen text not null, -- JSON: the row of `extracted` that the curator saw
    kept text -- JSON: the row that stands in its place; null if it was rejected
);
create index corrections_by_subject on corrections (subject);
create index corrections_by_document on corrections (document);
create trigger corrections_never_change before update on corrections
begin select raise(abort, 'corrections are append-only'); end;
create trigger corrections_never_go before delete on corrections
begin select raise(abort, 'corrections are append-only'); end;

create table undone_corrections (
    correction integer primary key references corrections,
    curator text not null,
    created_at text not null
);
create trigger undone_corrections_never_change before update on undone_corrections
begin select raise(abort, 'corrections are append-only'); end;
create trigger undone_corrections_never_go before delete on undone_corrections
begin select raise(abort, 'corrections are append-only'); end;

create view standing_corrections as
select * from corrections
where key = (
    select max(key) from corrections as other
    where other.subject = corrections.subject and other.key not in (select correction from undone_corrections)
);

-- Values that deserve a look, the most doubtful first. Each extraction replaces them.
create table doubts (
    rank integer primary key,
    document integer not null references documents,
    value_start integer not null,
    material text not null, -- as written, which tells apart records that share a value
    property text not null,
    papers integer not null, -- that report this material and property under the same conditions
    against real not null, -- for an outlier, their median; for a contradiction, the other paper's value
    other_document integer references documents, -- null for an outlier
    other_start integer
);

create table audits (
    number integer primary key,
    curator text not null,
    created_at text not null,
    run integer not null, -- the extraction whose records were sampled
    property text, -- null for all
    population integer not null,
    digest text not null, -- of all the records that were sampled from
    size integer not null
);
create trigger audits_never_change before update on audits
begin select raise(abort, 'audits are append-only'); end;
create trigger audits_never_go before delete on audits
begin select raise(abort, 'audits are append-only'); end;

-- In random order, so that the items answered so far are a random sample too.
create table audit_items (
    audit integer not null references audits,
    item integer not null, -- from 1
    property text not null,
    reviewed integer not null, -- a curator had confirmed or edited it before it was drawn
    record text not null, -- JSON: as it was when it was drawn
    primary key (audit, item)
);
create trigger audit_items_never_change before update on audit_items
begin select raise(abort, 'audits are append-only'); end;
create trigger audit_items_never_go before delete on audit_items
begin select raise(abort, 'audits are append-only'); end;

-- The last for an item stands.
create table verdicts (
    key integer primary key,
    audit integer not null,
    item integer not null,
    verdict text check (verdict in ('right', 'wrong', 'unsure')), -- null withdraws the earlier ones
    curator text not null,
    created_at text not null,
    foreign key (audit, item) references audit_items
);
create index verdicts_by_item on verdicts (audit, item);
create trigger verdicts_never_change before update on verdicts
begin select raise(abort, 'verdicts are append-only'); end;
create trigger verdicts_never_go before delete on verdicts
begin select raise(abort, 'verdicts are append-only'); end;

create table releases (
    number integer primary key,
    name text not null unique collate nocase,
    manifest text not null, -- JSON: its origin and its audit
    records blob not null -- a Parquet file; last, so that listing releases does not read it
);
create trigger releases_never_change before update on releases
begin select raise(abort, 'a release never changes'); end;
create trigger releases_never_go before delete on releases
begin select raise(abort, 'a release never changes'); end;
