-- Every user could do everything.
alter table users add column role text default 'operator';

-- The next extraction reads every abstract again from its stored spans, and so fills the tables of entities.
alter table readings add column filter text default '';
update readings set rules = '';

drop trigger extracted_added;
drop trigger extracted_deleted;
drop table extracted_words;
