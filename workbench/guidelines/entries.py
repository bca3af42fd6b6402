"""Judging dictionary terms, old and new, by what the dictionary tagger makes of labelled documents with them."""

import csv
import io
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.adjudication.decisions import touches
from annotation.documents import LabelledDocument
from annotation.preannotation import DictionaryTagger
from annotation.progress import Progress
from guidelines.dictionaries import GROWN_DICTIONARY_FOLDER
from guidelines.loader import Guidelines
from guidelines.ontology import Role
from guidelines.spelling import LONGEST_DOUBTFUL_ABBREVIATION, name_key
from workbench.store.dictionary import Entry

GROWN_FILE = f"{GROWN_DICTIONARY_FOLDER}/terms.csv"
LEAST_NEW_PRECISION = 0.75
LEAST_LISTED_PRECISION = 0.2
LEAST_DOCUMENTS_AGAINST = 5
"""A listed term is switched off only on the evidence of this many documents."""

# It starts as no spreadsheet formula does, and has a letter.
_TERM = re.compile(r"(?=.*[^\W\d_])[\w(\[].{1,79}")
_PLURAL_ABBREVIATION = re.compile(r"(?<=[A-Z]{2})s$")

Row = tuple[str, str, bool]
"""A term, its label, and whether it is used."""


@dataclass
class Tally:
    wordings: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    documents: set[int] = field(default_factory=set)
    correct: int = 0

    def add(self, wording: str, label: str, document: int, correct: bool) -> None:
        self.wordings[wording] += 1
        self.labels[label] += 1
        self.documents.add(document)
        self.correct += correct

    @property
    def term(self) -> str:
        """The commonest wording in the singular, which finds the plural too."""
        return min(self.wordings, key=lambda wording: (wording.endswith("s"), -self.wordings[wording]))

    @property
    def label(self) -> str:
        return self.labels.most_common(1)[0][0]

    @property
    def precision(self) -> float:
        return self.correct / self.labels.total()


@lru_cache(maxsize=2**16)
def spelling_of(term: str) -> str:
    return name_key(_PLURAL_ABBREVIATION.sub("", re.sub("ies$", "y", term)))


def judge_terms(
    guidelines: Guidelines,
    documents: Mapping[int, LabelledDocument],
    unchecked: Mapping[int, set[str]],
    progress: Progress,
) -> list[Entry]:
    """An entry for each wording that the dictionaries suggest in these documents, or could learn from them."""
    # Numbers are read by rule, not looked up.
    labels = {name for name, role in guidelines.ontology.roles.items() if role not in (Role.VALUE, Role.AMOUNT)}
    labelled: defaultdict[str, Tally] = defaultdict(Tally)
    for key, document in documents.items():
        for span in document.spans:
            if span.label in labels and (wording := _wording(document.text[span.start : span.end])):
                labelled[spelling_of(wording)].add(wording, span.label, key, True)

    def tried(rows: Iterable[Row]) -> dict[str, Tally]:
        tagger, tallies = _tagger_with(guidelines, rows), defaultdict[str, Tally](Tally)
        for key, document in documents.items():
            right = set(document.spans)
            for span in tagger.tag([document])[0]:
                known = span.label in labels and span.label not in unchecked.get(key, ())
                disputed = touches(document.disputed, (span.start, span.end))
                if known and not disputed and (wording := _wording(document.text[span.start : span.end])):
                    tallies[spelling_of(wording)].add(wording, span.label, key, span in right)
            progress.advance()
        return dict(tallies)

    progress.stage("Growing the dictionary", 2 * len(documents))
    before = tried([])
    new = {spelling: found for spelling, found in labelled.items() if _is_worth_trying(found, before.get(spelling))}
    after = tried((found.term, found.label, True) for found in new.values())

    entries = []
    for spelling in sorted(before.keys() | (new.keys() & after.keys())):
        old, trial = before.get(spelling), after.get(spelling) if spelling in new else None
        if trial and (old is None or trial.precision >= LEAST_NEW_PRECISION):
            named, counts, good = new[spelling], trial, trial.precision >= LEAST_NEW_PRECISION
        else:
            named = counts = after[spelling] if spelling in after and spelling not in new else before[spelling]
            good = counts.precision >= LEAST_LISTED_PRECISION or len(counts.documents) < LEAST_DOCUMENTS_AGAINST
        figures = (counts.labels.total(), counts.correct, len(counts.documents))
        entries.append(Entry(spelling, named.term, named.label, old is not None, named is not counts, *figures, good))
    return entries


def rows_of(entries: Iterable[Entry]) -> list[Row]:
    """Only what changes the tagger. A new term that is not used needs no row, which would also block a team's own."""
    return sorted(
        (entry.term, entry.label, entry.used) for entry in entries if (entry.grown if entry.used else entry.listed)
    )


def as_csv(rows: Iterable[Row]) -> bytes:
    table = io.StringIO()
    lines: list[Sequence[str]] = [(term, label, "yes" if used else "no") for term, label, used in rows]
    csv.writer(table).writerows([("term", "label", "use"), *lines])
    return table.getvalue().encode("utf-8-sig")


def _wording(marked: str) -> str | None:
    wording = " ".join(marked.split())
    return wording if _TERM.fullmatch(wording) else None


def _is_worth_trying(labelled: Tally, suggested: Tally | None) -> bool:
    """The tagger misses most of its mentions. Short codes such as P1 mean something else in every paper."""
    if len(labelled.documents) < 2 and len(labelled.term) <= LONGEST_DOUBTFUL_ABBREVIATION:
        return False
    return suggested is None or 2 * suggested.correct < labelled.labels[labelled.label]


def _tagger_with(guidelines: Guidelines, rows: Iterable[Row]) -> DictionaryTagger:
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(guidelines.folder, Path(scratch, "guidelines"))
        (folder / GROWN_FILE).parent.mkdir(parents=True, exist_ok=True)
        (folder / GROWN_FILE).write_bytes(as_csv(rows))
        return DictionaryTagger(Guidelines(folder))
