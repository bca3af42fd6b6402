-- Whether an abstract belongs in the project, in someone's judgement. A change or a withdrawal is a new row.
create table relevance_marks (
    key integer primary key,
    document integer not null references documents,
    annotator text collate nocase, -- null for a curator's mark, which is final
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

-- The one classifier. Like its doubts, it can be made again from the marks.
create table relevance_classifier (
    trained_at text not null,
    last_mark integer not null, -- the latest row of relevance_marks that it knew
    relevant integer not null, -- how many abstracts of each kind it learned from
    irrelevant integer not null,
    precision real not null, -- in percent, by cross-validation
    recall real not null,
    f1 real not null,
    kept real, -- the percentage of a sample of unmarked abstracts that it keeps
    weights text not null -- JSON
);

-- The abstracts that it would most like to have marked, in the order of their ranks.
create table relevance_doubts (
    rank integer primary key,
    document integer not null references documents
);
