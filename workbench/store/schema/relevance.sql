-- Whether an abstract belongs in the project, in someone's judgement. A change or a withdrawal is a new row.
create table relevance_marks (
    key integer primary key,
    document integer not null references documents,
    annotator text, -- null for a curator's mark, which is final
    relevant integer check (relevant in (0, 1)), -- null withdraws the earlier mark
    source text not null, -- the curator, the file or the round that it came from
    created_at text not null
);
create index relevance_marks_by_document on relevance_marks (document, annotator, key);

create trigger relevance_marks_never_change before update on relevance_marks
begin select raise(abort, 'relevance marks are append-only'); end;
create trigger relevance_marks_never_go before delete on relevance_marks
begin select raise(abort, 'relevance marks are append-only'); end;

-- Each person's last word on each paper, in whichever of its wordings they marked it.
create view current_relevance_marks as
select * from (
    select max(relevance_marks.key) as key, coalesce(variant_of, document) as paper, annotator, relevant,
        relevance_marks.source, created_at
    from relevance_marks cross join documents on documents.key = document
    group by paper, annotator
) where relevant is not null;

-- The curator's mark, else that of a strict majority of annotators; null where they are tied.
create view relevance_verdicts as
select paper, max(key) as latest, coalesce(
    max(relevant) filter (where annotator is null),
    case when 2 * sum(relevant) <> count(*) then 2 * sum(relevant) > count(*) end
) as relevant
from current_relevance_marks group by paper;
