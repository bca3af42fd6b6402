"""How far a round is, as of the last exchange with Label Studio."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

from training.scoring import Scores, score
from workbench.rounds.stages import stages_of
from workbench.store.labels import annotated_documents, round_documents
from workbench.store.picks import picks_of
from workbench.store.rounds import Round, all_rounds, require_round, rounds_under_way
from workbench.store.stages import Stage
from workbench.workspace import Workspace


@dataclass(frozen=True)
class AnnotatorStatus:
    name: str
    submitted: int
    skipped: int
    waiting: int
    median_seconds: float | None
    checks: int
    """Known-answer abstracts submitted."""
    check_f1: float | None
    """Exact-span F1 on them, in percent."""


@dataclass(frozen=True)
class Flag:
    """Work that a curator should know of."""

    document: int
    id: str
    annotator: str
    what: str


@dataclass(frozen=True)
class RoundStatus:
    round: Round
    stages: list[Stage]
    abstracts: int
    annotators: list[AnnotatorStatus]
    flags: list[Flag]

    @property
    def waiting(self) -> int:
        return sum(annotator.waiting for annotator in self.annotators)

    @property
    def broken(self) -> Stage | None:
        return next((stage for stage in self.stages if stage.broken), None)

    @property
    def running(self) -> Stage | None:
        return next((stage for stage in self.stages if stage.state in ("running", "queued")), None)


@dataclass(frozen=True)
class Chosen:
    """An abstract of a round, and why it is there."""

    id: str
    title: str
    reason: str


def current_statuses(workspace: Workspace) -> list[RoundStatus]:
    """Of the rounds under way and those that have still to compare or extract."""
    under_way = rounds_under_way(workspace.db)
    behind = workspace.db.execute("select round from stages where state in ('queued', 'running', 'failed')")
    numbers = {*(round.number for round in under_way), *(number for (number,) in behind)}
    return [round_status(workspace, number) for number in sorted(numbers)]


def shown_statuses(workspace: Workspace, number: int | None) -> list[RoundStatus]:
    """Of that round; else of the current ones; else of the last."""
    if number is not None:
        return [round_status(workspace, number)]
    last = all_rounds(workspace.db)[-1:]
    return current_statuses(workspace) or [round_status(workspace, round.number) for round in last]


def round_status(workspace: Workspace, number: int) -> RoundStatus:
    db = workspace.db
    round = require_round(db, number)
    assignments = db.execute(
        """select annotator, document, id, state, served, note from assignments
        join documents on documents.key = document where round = ? order by annotator, assignments.key""",
        (number,),
    ).fetchall()
    states: dict[str, Counter[str]] = defaultdict(Counter)
    flags = []
    for name, document, id, state, _, note in assignments:
        states[name][state] += 1
        if state == "skipped":
            flags.append(Flag(document, id, name, f"skipped: {note}" if note else "skipped"))

    assigned = {(name, document) for name, document, *_ in assignments}
    seconds = defaultdict(list)
    work = db.execute(
        """select annotator, document, id, seconds, edited_by, unsure, note
        from annotations join documents on documents.key = document
        where spans is not null and annotations.key in (
            select max(key) from annotations where round = ? and served is not 'check' group by document, annotator
        ) order by document, annotator""",
        (number,),
    )
    for name, document, id, took, editor, unsure, note in work:
        if took:
            seconds[name].append(took)
        remarks = [
            f"edited by {editor}" if editor else "",
            "" if (name, document) in assigned else "labelled in someone else's project",
            "unsure" if unsure else "",
            f"note: {note}" if note else "",
        ]
        if any(remarks):
            flags.append(Flag(document, id, name, "; ".join(filter(None, remarks))))

    checks = _check_scores(workspace, number)
    annotators = [
        AnnotatorStatus(
            name,
            counts["submitted"],
            counts["skipped"],
            counts["waiting"],
            median(seconds[name]) if seconds[name] else None,
            len(checks[name]),
            sum(checks[name], Scores()).f1 if checks[name] else None,
        )
        for name, counts in states.items()
    ]
    abstracts = len({document for _, document, _, _, served, _ in assignments if served != "check"})
    return RoundStatus(round, stages_of(workspace, round), abstracts, annotators, flags)


def chosen_abstracts(workspace: Workspace, number: int) -> list[Chosen]:
    chosen = []
    for pick in picks_of(workspace.db, require_round(workspace.db, number).number):
        id, title = workspace.db.execute(
            "select id, coalesce(nullif(title, ''), substr(text, 1, 100) || '…') from documents where key = ?",
            (pick.document,),
        ).fetchone()
        chosen.append(Chosen(id, title, pick.reason))
    return chosen


def _check_scores(workspace: Workspace, number: int) -> dict[str, list[Scores]]:
    db, ontology = workspace.db, workspace.guidelines.ontology
    tests = list(round_documents(db, ontology, number, checks=True))
    answers = {found.key: found.settled for found in annotated_documents(db, ontology, [test.key for test in tests])}
    scores = defaultdict(list)
    for test in tests:
        for version in test.annotations:
            if test.key in answers:
                scores[version.annotator or ""].append(score([answers[test.key]], [version.spans]))
    return scores
