"""The agreement report, which the command, the site and the end of a round all show."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from threading import Lock

from annotation.agreement.disagreements import Kind, Pattern
from annotation.agreement.measures import Measure
from annotation.agreement.study import Group, PairAgreement, Study
from annotation.agreement.tokenising import Tokens
from guidelines.errors import UserError
from workbench.agreement.reading import Work, read_work
from workbench.store.labels import labels_stamp
from workbench.store.rounds import all_rounds
from workbench.workspace import Workspace

REPORTS_KEPT = 3
WORDINGS_SHOWN = 3
OUTLIER_GAP = 0.1
SERVINGS = {"prefilled": "With pre-annotation", "blind": "Without pre-annotation"}


def figure(value: float | None) -> str:
    """Three decimals, and 1.000 only for full agreement."""
    if value is None:
        return "–"
    return f"{value if value == 1 else min(value, 0.999):z.3f}"


@dataclass(frozen=True)
class CommonDisagreement:
    pattern: Pattern
    places: int
    wordings: list[tuple[str, int]]
    """The commonest, with their counts."""


class AgreementReport:
    """Holds no connection, so threads share it. Each part is worked out when it is first asked for."""

    def __init__(self, work: Work, round: int | None, tokens: Tokens) -> None:
        self._work = work
        self.round = round
        self.tokens = tokens
        self.relabelling = work.relabelling
        self.annotators = work.annotators
        self.study = Study(work.panels, work.versions, work.texts, tokens)

    @cached_property
    def overall(self) -> Group:
        return (
            Group(len(self.study.panels), self.study.overall) if self.study.panels else self.study.group([], self._lack)
        )

    @property
    def fleiss_kappa(self) -> float | None:
        return self.overall.scores[Measure.KAPPA].value

    @property
    def _lack(self) -> str:
        where = "" if self.round is None else f" in round {self.round}"
        if not self.annotators:
            return f"No annotator has labelled anything{where} yet."
        if len(self.annotators) == 1:
            return f"Only one annotator, {self.annotators[0]}, has labelled anything{where}."
        return f"No document{where} was labelled by more than one annotator."

    @cached_property
    def pairs(self) -> list[PairAgreement]:
        return [self.study.pair(first, second) for first, second in combinations(self.annotators, 2)]

    @cached_property
    def rounds(self) -> dict[int, Group]:
        """Each round in the report that has work in it."""
        return {number: self.study.group(panels) for number, panels in self._work.by_round.items()}

    @cached_property
    def servings(self) -> dict[str, Group]:
        """Between annotators who saw suggestions, and between those who did not."""
        return {
            served: self.study.group(panels, f"No document was labelled by two annotators {SERVINGS[served].lower()}.")
            for served, panels in self._work.by_serving.items()
        }

    @cached_property
    def kinds(self) -> dict[Kind, int]:
        return {kind: sum(places for pattern, places in self.study.patterns if pattern.kind is kind) for kind in Kind}

    def commonest(self, kind: Kind, most: int | None = None) -> list[CommonDisagreement]:
        of_kind = [(pattern, places) for pattern, places in self.study.patterns if pattern.kind is kind]
        return [
            CommonDisagreement(pattern, places, self.study.wordings(pattern).most_common(WORDINGS_SHOWN))
            for pattern, places in of_kind[:most]
        ]

    @cached_property
    def advice(self) -> str:
        """One sentence on what to fix first."""
        if not self.study.panels:
            if len(self.annotators) < 2:
                return "Agreement needs two annotators who label some of the same documents."
            return "Start a round with some overlap, so that annotators label some of the same documents."
        if not self.study.patterns:
            if self.overall.scores[Measure.SPAN_F1].value is None:
                return "Check that the shared documents hold something to label."
            return "The annotators agree on every span, so there is nothing to fix."
        if self.outlier:
            return self.outlier
        (kind, labels), places = self.study.patterns[0]
        named = " and ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))
        task = {
            Kind.LABEL: f"how to tell {named} apart",
            Kind.MISSED: f"what counts as {named}, which some annotators mark where others do not",
            Kind.BOUNDARY: f"where {named} spans start and end",
        }[kind]
        total = sum(self.kinds.values())
        share = "the only disagreement" if total == 1 else f"{places:,} of the {total:,} disagreements"
        return f"First settle {task}: that is {share}."

    @cached_property
    def outlier(self) -> str | None:
        """Advice for when one annotator stands apart: the others agree, so the guidelines are not what is wrong."""
        kappas = {
            pair.annotators: score.value
            for pair in self.pairs
            if (score := pair.scores[Measure.KAPPA]).interval and score.value is not None
        }
        for name in self.annotators:
            own = [kappa for names, kappa in kappas.items() if name in names]
            others = [kappa for names, kappa in kappas.items() if name not in names]
            if len(own) > 1 and others and max(own) <= min(others) - OUTLIER_GAP:
                return (
                    f"First go through the guidelines with {name}, whose Cohen kappa with anyone is at most "
                    f"{figure(max(own))}, while the others reach at least {figure(min(others))} among themselves."
                )
        return None

    @property
    def summary(self) -> str:
        kappa = self.overall.scores[Measure.KAPPA]
        if kappa.undefined:
            return f"Fleiss kappa is undefined: {kappa.undefined[0].lower()}{kappa.undefined[1:]} {self.advice}"
        shared = self.overall.documents
        return (
            f"Fleiss kappa is {figure(kappa.value)} on {shared:,} shared document{'s' * (shared != 1)}. {self.advice}"
        )


_kept: dict[tuple[object, ...], AgreementReport] = {}
_lock = Lock()


def agreement_report(workspace: Workspace, round: int | None = None, tokens: Tokens = "words") -> AgreementReport:
    """On everyone's current work, or on one round's. A repeat costs nothing until somebody's labels change."""
    db, ontology = workspace.db, workspace.guidelines.ontology
    rounds = [found.number for found in all_rounds(db)]
    if round is not None and round not in rounds:
        last = f"The last is round {max(rounds)}." if rounds else "None has been started."
        raise UserError(f"There is no round {round}. {last}")
    (identity,) = db.execute("select uid from identity").fetchone()
    key = (workspace.root, identity, labels_stamp(db), ontology.model_dump_json(), round, tokens)
    with _lock:
        report = _kept.pop(key, None) or AgreementReport(read_work(db, ontology, round), round, tokens)
        _kept[key] = report
        if len(_kept) > REPORTS_KEPT:
            del _kept[next(iter(_kept))]
    return report
