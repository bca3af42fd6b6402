-- People's work. A change or a withdrawal is a new row.
create table annotations (
    key integer primary key,
    document integer not null references documents,
    annotator text, -- null for final labels, whether imported or adjudicated
    spans text, -- JSON [[start, end, label], ...]; null withdraws the annotator's earlier version
    disputed text not null default '[]', -- JSON [[start, end], ...]: stretches left undecided
    unsure integer not null default 0,
    note text not null default '',
    seconds real,
    edited_by text, -- someone other than the annotator who last changed it; for adjudicated labels, the curator
    round integer references rounds, -- set on work from Label Studio, and only there
    -- 'prefilled' or 'blind': whether the annotator saw suggestions; 'check': a known-answer test, never a label
    served text check (served in ('prefilled', 'blind', 'check')),
    guideline_version text not null,
    source text not null,
    restores integer references annotations, -- an annotator's earlier version that stands again, and is no newer for it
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
        and later.served is not 'check'
);
