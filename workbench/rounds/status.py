"""How far a round is, as of the last exchange with Label Studio."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

from guidelines.errors import UserError
from training.scoring import Scores, score
from workbench.store.labels import annotated_documents, round_documents
from workbench.store.rounds import Round, all_rounds, rounds_under_way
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
    abstracts: int
    annotators: list[AnnotatorStatus]
    flags: list[Flag]

    @property
    def waiting(self) -> int:
        return sum(annotator.waiting for annotator in self.annotators)


def current_statuses(workspace: Workspace) -> list[RoundStatus]:
    """Of the rounds under way, or else of the last one."""
    current = rounds_under_way(workspace.db) or all_rounds(workspace.db)[-1:]
    return [round_status(workspace, round.number) for round in current]


def round_status(workspace: Workspace, number: int) -> RoundStatus:
    db = workspace.db
    round = next((round for round in all_rounds(db) if round.number == number), None)
    if round is None:
        raise UserError(f"There is no round {number}.")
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
    for found in round_documents(db, workspace.guidelines.ontology, number):
        for version in found.annotations:
            name = version.annotator or ""
            if version.seconds:
                seconds[name].append(version.seconds)
            remarks = [
                f"edited by {version.origin.edited_by}" if version.origin.edited_by else "",
                "" if (name, found.key) in assigned else "labelled in someone else's project",
                "unsure" if version.unsure else "",
                f"note: {version.note}" if version.note else "",
            ]
            if any(remarks):
                flags.append(Flag(found.key, found.document.id, name, "; ".join(filter(None, remarks))))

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
    return RoundStatus(round, abstracts, annotators, flags)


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
