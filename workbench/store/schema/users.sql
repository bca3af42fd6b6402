-- Who may sign in to the site. Annotators' accounts are Label Studio's.
create table users (
    name text primary key collate nocase,
    password_hash text not null,
    created_at text not null
);
