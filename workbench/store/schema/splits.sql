create table splits (
    document integer primary key references documents,
    split text not null check (split in ('train', 'dev', 'test'))
);
