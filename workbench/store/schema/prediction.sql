-- Structures that curators gave to polymers. The last row for a name stands, above the polymer table.
create table repeat_units (
    key integer primary key,
    polymer text not null,
    smiles text, -- '' where it has no single repeat unit; null withdraws the earlier rows
    curator text not null,
    created_at text not null
);
create trigger repeat_units_never_change before update on repeat_units
begin select raise(abort, 'repeat units are append-only'); end;
create trigger repeat_units_never_go before delete on repeat_units
begin select raise(abort, 'repeat units are append-only'); end;

-- Each holds all that it was trained on, so later changes to the records leave it as it is.
create table predictors (
    number integer primary key,
    created_at text not null,
    card text not null, -- JSON: what it predicts, and how well
    points text not null, -- JSON: each structure, with its value and its prediction when held out
    features blob not null -- NumPy arrays, without pickles
);
