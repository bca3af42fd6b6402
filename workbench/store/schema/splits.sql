create table splits (
    document integer primary key references documents,
    split text not null check (split in ('train', 'dev', 'test')),
    fixed integer not null default 0 -- a model has relied on it
);

create trigger fixed_splits_never_change before update on splits
when old.fixed and (new.split != old.split or not new.fixed)
begin select raise(abort, 'a document that a model has relied on never changes sides'); end;
