-- Everything here can be rebuilt by extraction. Names and counts are those of the last finished run; a row that a run
-- under way has added, or that no abstract has any longer, has no abstracts.
create table entity_names (
    key integer primary key,
    label text not null,
    identity text not null, -- the same for every spelling
    name text not null default '', -- the commonest spelling
    abstracts integer not null default 0,
    unique (label, identity)
);

create table entity_spellings (
    key integer primary key,
    entity integer not null references entity_names,
    spelling text not null,
    plain text not null, -- as a person might type it: no case, markup or punctuation
    abstracts integer not null default 0,
    document integer not null references documents, -- with start and end, one place where it was found
    start integer not null,
    end integer not null,
    unique (entity, spelling)
);
create index entity_spellings_by_plain on entity_spellings (plain, abstracts);

-- What the run under way has found, until it finishes.
create table entity_changes (
    document integer primary key references documents,
    mentions blob not null -- 32-bit integers: document, entity and spelling, for each spelling in turn
);

-- Which abstracts name what, as arrays of 32-bit integers. A search reads them whole, which takes a fraction of the
-- time that counting as many rows would.
create table entity_arrays (
    name text not null,
    part integer not null,
    numbers blob not null,
    primary key (name, part)
);
