-- Searches read these rows from the table until the next extraction stores its index.
insert into touched_records (record) select key from published;

insert into abstract_words (rowid, words)
select key, searchable(text) from documents
where key in (select document from extracted);

-- Every abstract was picked at random, so any may become a validation document.
insert into picks (round, document, reason, random)
select distinct round, document, 'Picked at random.', 1 from assignments join rounds on number = round
where purpose = 'label' and served != 'check';

insert into stages (round, name, state, changed_at) select number, 'select', 'done', started_at from rounds;

insert into stages (round, name, state, changed_at, outcome)
select number, value, 'skipped', finished_at, 'The round ended before its stages were recorded.'
from rounds, json_each('["annotate", "agreement", "adjudicate", "train", "compare", "extract"]')
where finished_at is not null;
