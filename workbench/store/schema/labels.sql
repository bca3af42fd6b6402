-- People's work. A change or a withdrawal is a new row.
create table annotations (
    key integer primary key,
    document integer not null references documents,
    annotator text, -- null for final labels
    spans text, -- JSON [[start, end, label], ...]; null withdraws the annotator's earlier version
    unsure integer not null default 0,
    note text not null default '',
    seconds real,
    edited_by text, -- someone other than the annotator who last changed it
    round integer references rounds,
    guideline_version text not null,
    source text not null,
    created_at text not null
);
create index annotations_by_document on annotations (document, annotator, key);

create trigger annotations_never_change before update on annotations
begin select raise(abort, 'annotations are append-only'); end;
create trigger annotations_never_go before delete on annotations
begin select raise(abort, 'annotations are append-only'); end;

create view current_annotations as
select * from annotations
where spans is not null and key = (
    select max(key) from annotations as later
    where later.document = annotations.document and later.annotator is annotations.annotator
);
