-- Why each abstract of a round was chosen, in the order of choice.
create table picks (
    key integer primary key,
    round integer not null references rounds on delete cascade,
    document integer not null references documents,
    reason text not null,
    random integer not null, -- drawn by lot, so it may become a validation or test document
    unique (document, round)
);
create index picks_by_round on picks (round);
