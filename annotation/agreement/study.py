"""Agreement on a set of documents: overall, and by label, pair and document."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Self

import numpy as np
from statsmodels.stats.inter_rater import cohens_kappa, fleiss_kappa

from annotation.agreement.counting import Count, Counts, Tally
from annotation.agreement.disagreements import Disagreement, Pattern, Places
from annotation.agreement.measures import Measure, Scores, estimate, point_scores, statistics, undefined_scores
from annotation.agreement.sheets import Integers, Panel, Sheet, Versions
from annotation.agreement.tokenising import Tokens
from annotation.documents import Annotation

NO_OVERLAP = "No document was labelled by more than one annotator."
PAIR_WITHOUT_OVERLAP = "These two have no document in common."
MOST_ROWS = 250_000


@dataclass(frozen=True)
class Group:
    """Some shared documents, taken together."""

    documents: int
    scores: Scores


@dataclass(frozen=True)
class LabelAgreement:
    label: str
    spans: int
    """Drawn in shared documents, by all annotators together."""
    scores: Scores


@dataclass(frozen=True)
class PairAgreement(Group):
    annotators: tuple[str, str]


@dataclass(frozen=True)
class DocumentAgreement:
    key: int
    annotators: tuple[str, ...]
    disagreements: int
    scores: Scores


@dataclass(frozen=True)
class Example:
    key: int
    text: str
    disagreement: Disagreement


class Study:
    """Each part is worked out when it is first asked for."""

    def __init__(self, panels: Sequence[Panel], versions: Versions, texts: Mapping[int, str], tokens: Tokens) -> None:
        self.versions, self.texts, self.tokens = versions, texts, tokens
        by_size = defaultdict(list)
        for panel in panels:
            by_size[len(panel.versions)].append(panel)
        self._tallies = [Tally(Sheet(alike, versions, texts), tokens) for alike in by_size.values()]
        self.panels = [panel for alike in by_size.values() for panel in alike]

    @classmethod
    def of(
        cls, documents: Sequence[tuple[str, Sequence[Annotation]]], labels: Sequence[str], tokens: Tokens = "words"
    ) -> Self:
        """From texts and their annotations. A document's key is its position."""
        panels, annotations = [], list[Annotation]()
        for key, (_, own) in enumerate(documents):
            if len(own) > 1:
                panels.append(Panel(key, tuple(range(len(annotations), len(annotations) + len(own)))))
                annotations += sorted(own, key=lambda annotation: annotation.annotator or "")
        texts = {key: text for key, (text, _) in enumerate(documents)}
        return cls(panels, Versions.of(annotations, labels), texts, tokens)

    @cached_property
    def _counts(self) -> Counts:
        nothing = np.zeros((0, len(Count), len(self.versions.labels) + 1))
        return np.concatenate([nothing, *(tally.by_panel for tally in self._tallies)])

    @cached_property
    def _by_label(self) -> list[Scores]:
        labels = range(len(self.versions.labels) + 1)
        return estimate(self._counts, labels) if self.panels else [undefined_scores(NO_OVERLAP) for _ in labels]

    @cached_property
    def overall(self) -> Scores:
        scores = self._by_label[0]
        # statsmodels needs one number of annotators throughout, and a row of memory for each token.
        # `measures` has the same formula without either need.
        if len(self._tallies) == 1 and scores[Measure.KAPPA].value is not None:
            (tally,) = self._tallies
            if tally.tokens.sum() <= MOST_ROWS:
                return _with_kappa(scores, fleiss_kappa(tally.votes()))
        return scores

    @cached_property
    def labels(self) -> list[LabelAgreement]:
        spans = np.zeros(len(self.versions.labels) + 1)
        for tally in self._tallies:
            spans += np.bincount(tally.sheet.category, tally.sheet.drawn.sum(axis=0), len(spans))
        return [
            LabelAgreement(label, int(spans[number]), self._by_label[number])
            for number, label in enumerate(self.versions.labels, 1)
        ]

    def group(self, panels: Sequence[Panel], without_overlap: str = NO_OVERLAP) -> Group:
        """Agreement on other panels of the same versions, such as one round's. Those counted already are reused."""
        if not panels:
            return Group(0, undefined_scores(without_overlap))
        if len(panels) == len(self.panels) and all(panel in self._positions for panel in panels):
            return Group(len(panels), self.overall)
        known = [self._positions[panel] for panel in panels if panel in self._positions]
        rest = Study(
            [panel for panel in panels if panel not in self._positions], self.versions, self.texts, self.tokens
        )
        return Group(len(panels), estimate(np.concatenate([self._counts[known], rest._counts]))[0])

    @cached_property
    def _positions(self) -> dict[Panel, int]:
        return {panel: position for position, panel in enumerate(self.panels)}

    @cached_property
    def _comparisons(self) -> dict[tuple[str, str], tuple[Counts, Counts]]:
        """For each pair of annotators, their documents' counts, and the table of one's categories by the other's."""
        names, annotator = np.unique(self.versions.annotators, return_inverse=True)
        size = len(self.versions.labels) + 1
        counts = defaultdict(list)
        tables: dict[int, Counts] = defaultdict(lambda: np.zeros((size, size)))
        for tally in self._tallies:
            seated = annotator[tally.sheet.seats]
            for (first, second), own, mismatches in zip(
                tally.seat_pairs, tally.by_pair, tally.mismatches(), strict=True
            ):
                pairs = seated[first] * len(names) + seated[second]
                panel, ours, theirs = mismatches
                for pair in np.unique(pairs).tolist():
                    chosen = pairs == pair
                    counts[pair].append(own if chosen.all() else own[chosen])
                    np.add.at(tables[pair], (ours[chosen[panel]], theirs[chosen[panel]]), 1)
        found = {}
        for pair, parts in counts.items():
            documents = parts[0] if len(parts) == 1 else np.concatenate(parts)
            table = tables[pair] + np.diag(documents[:, Count.AGREED].sum(axis=0))
            found[str(names[pair // len(names)]), str(names[pair % len(names)])] = documents, table
        return found

    def pair(self, first: str, second: str) -> PairAgreement:
        """The names are in sorted order."""
        if (first, second) not in self._comparisons:
            return PairAgreement(0, undefined_scores(PAIR_WITHOUT_OVERLAP), (first, second))
        documents, table = self._comparisons[first, second]
        (scores,) = estimate(documents)
        if scores[Measure.KAPPA].value is not None:
            scores = _with_kappa(scores, cohens_kappa(table, return_results=False))
        return PairAgreement(len(documents), scores, (first, second))

    @cached_property
    def confusion(self) -> Integers:
        """How often one annotator gave a token the row's category and another the column's. It is symmetric."""
        size = len(self.versions.labels) + 1
        table = sum((table for _, table in self._comparisons.values()), np.zeros((size, size))).astype(np.int64)
        symmetric: Integers = table + table.T - np.diag(table.diagonal())
        return symmetric

    @cached_property
    def _places(self) -> list[Places]:
        return [Places(tally.sheet) for tally in self._tallies]

    def documents(self, first: int = 0, last: int | None = None) -> list[DocumentAgreement]:
        """A slice of the documents, those with the lowest kappa first."""
        values = statistics(self._counts)
        places = [np.bincount(found.panel, minlength=len(found.sheet.panels)) for found in self._places]
        disagreements = np.concatenate([[], *places])
        return [
            DocumentAgreement(
                self.panels[position].document,
                tuple(self.versions.annotators[version] for version in self.panels[position].versions),
                int(disagreements[position]),
                point_scores(values[position], self._counts[position]),
            )
            for position in np.lexsort((-disagreements, values[:, 0, 0]))[first:last]
        ]

    @cached_property
    def patterns(self) -> list[tuple[Pattern, int]]:
        """Each kind of disagreement and its number of places, the commonest first."""
        counts = Counter[Pattern]()
        for found in self._places:
            counts.update(dict(zip(found.patterns, np.bincount(found.pattern).tolist(), strict=True)))
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    @cached_property
    def _cases(self) -> dict[Pattern, dict[str, list[tuple[Places, int]]]]:
        cases: dict[Pattern, dict[str, list[tuple[Places, int]]]] = defaultdict(lambda: defaultdict(list))
        for found in self._places:
            for number, pattern in enumerate(found.patterns):
                places, by_wording = np.flatnonzero(found.pattern == number).tolist(), cases[pattern]
                for wording, place in zip(found.wordings(places), places, strict=True):
                    by_wording[wording].append((found, place))
        return cases

    def wordings(self, pattern: Pattern) -> Counter[str]:
        return Counter({wording: len(cases) for wording, cases in self._cases.get(pattern, {}).items()})

    def examples(self, pattern: Pattern, first: int, last: int, wording: str | None = None) -> list[Example]:
        """A slice of the places with this pattern, those with the commonest wording first."""
        by_wording = self._cases.get(pattern, {})
        groups = (
            sorted(by_wording.values(), key=len, reverse=True) if wording is None else [by_wording.get(wording, [])]
        )
        examples = []
        for found, place in islice(chain.from_iterable(groups), first, last):
            key = found.sheet.panels[found.panel[place]].document
            examples.append(Example(key, self.texts[key], found.disagreement(place)))
        return examples


def _with_kappa(scores: Scores, kappa: float) -> Scores:
    return scores | {Measure.KAPPA: scores[Measure.KAPPA]._replace(value=round(float(kappa), 12) + 0.0)}
