create table models (
    key integer primary key,
    name text not null unique, -- also its folder under models/
    card text not null, -- JSON: how it was made and how it scored
    created_at text not null
);

-- What a model was trained, validated and tested on.
create table model_documents (
    model text not null references models (name),
    document integer not null references documents,
    split text not null,
    annotations text not null, -- JSON: the keys of the annotations that its labels were settled from
    primary key (model, document)
) without rowid;

-- What a model found in validation documents, so that pages need not run it.
create table model_predictions (
    model text not null references models (name),
    document integer not null references documents,
    spans text not null, -- JSON [[start, end, label, score], ...]
    primary key (model, document)
) without rowid;

-- The last row names the current model.
create table promotions (
    key integer primary key,
    model text not null references models (name),
    previous integer references promotions, -- where a rollback leads
    reason text not null,
    created_at text not null
);
