-- A curator's word on whether two names of one label mean the same. The names are text, so no extraction touches it.
create table synonym_answers (
    key integer primary key,
    label text not null,
    one text not null,
    other text not null,
    verdict text not null check (verdict in ('yes', 'no', 'unsure')),
    curator text not null,
    created_at text not null
);
create trigger synonym_answers_never_change before update on synonym_answers
begin select raise(abort, 'answers are append-only'); end;
create trigger synonym_answers_never_go before delete on synonym_answers
begin select raise(abort, 'answers are append-only'); end;

create table undone_synonym_answers (
    answer integer primary key references synonym_answers,
    curator text not null,
    created_at text not null
);
create trigger undone_synonym_answers_never_change before update on undone_synonym_answers
begin select raise(abort, 'answers are append-only'); end;
create trigger undone_synonym_answers_never_go before delete on undone_synonym_answers
begin select raise(abort, 'answers are append-only'); end;

-- The groups that the answers make. Written again after each answer and each extraction.
create table synonym_members (
    label text not null,
    identity text not null, -- as in `entity_names`
    name text not null,
    abstracts integer not null,
    is_standard integer not null, -- a table or its formula names it, so records have it right already
    group_name text not null,
    primary key (identity, label)
) without rowid;

-- The last search for likely synonyms: one row, and its pairs.
create table synonym_search (
    run integer not null, -- the extraction whose names it read
    names integer not null,
    with_vectors integer not null,
    with_wordnet integer not null,
    found_at text not null,
    learned_from integer not null, -- how many answers the probabilities rest on
    learned_at integer not null -- how many answers had been given or undone by then
);

create table synonym_pairs (
    key integer primary key autoincrement,
    label text not null,
    one text not null,
    other text not null,
    one_identity text not null,
    other_identity text not null,
    weight real not null, -- greater for common names, whose answer changes more records
    probability real not null
);

-- Apart from the pairs, so that retraining does not write them again.
create table synonym_features (
    pair integer primary key references synonym_pairs on delete cascade,
    features blob not null -- 32-bit floats
);
