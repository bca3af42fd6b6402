-- Who may sign in to the site. Annotators' accounts are Label Studio's.
create table users (
    name text primary key collate nocase,
    password_hash text not null,
    created_at text not null,
    role text not null check (role in ('viewer', 'curator', 'operator')),
    -- Sessions carry it, so replacing it ends them.
    session_key text not null unique default (hex(randomblob(16)))
);

create table tokens (
    -- Never used again, so revoking from a stale page cannot hit a newer token.
    id integer primary key autoincrement,
    user text not null collate nocase references users on delete cascade,
    purpose text not null,
    token_hash text not null unique,
    created_at text not null
);
