"""What a word's place in its text shows that its spelling does not."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from annotation.abbreviations import find_abbreviations
from annotation.brackets import after_bracket
from annotation.documents import Document
from annotation.preannotation import DictionaryTagger
from annotation.quantities import Quantity, find_quantities
from annotation.sentences import sentences
from annotation.tokens import Token
from guidelines.dictionaries import DICTIONARIES_FOLDER
from guidelines.files import read_text
from guidelines.loader import ONTOLOGY_FILE, Guidelines
from guidelines.polymers import POLYMERS_FILE
from guidelines.properties import PROPERTIES_FILE

Stretch = tuple[int, int, int]
"""Start, end and kind."""

CUES = 7
DICTIONARY_CUE = CUES - 1
_TABLES = (ONTOLOGY_FILE, POLYMERS_FILE, PROPERTIES_FILE)
_OPENING = re.compile(r"[(\[{]")


class Dictionaries(BaseModel):
    """A model's own copy of the tables that it learnt with, so that later edits do not change what it reads.

    Imported tables are left out: they may have been drawn from the validation documents' labels.
    """

    tables: dict[str, str]
    term_lists: list[str]

    @classmethod
    def of(cls, guidelines: Guidelines) -> Self:
        folder = guidelines.folder
        return cls(
            tables={name: read_text(folder / name) for name in _TABLES if (folder / name).is_file()},
            term_lists=[read_text(path) for path in sorted((folder / DICTIONARIES_FOLDER).glob("*.csv"))],
        )

    def tagger(self) -> DictionaryTagger:
        files = {name: self.tables[name] for name in _TABLES if name in self.tables}
        files |= {f"{DICTIONARIES_FOLDER}/{index:06}.csv": text for index, text in enumerate(self.term_lists)}
        with TemporaryDirectory() as folder:
            Path(folder, DICTIONARIES_FOLDER).mkdir()
            for name, text in files.items():
                Path(folder, name).write_text(text, "utf-8")
            return DictionaryTagger(Guidelines(Path(folder)))


def cue_values(labels: int) -> int:
    """Every cue is below this."""
    return max(16, 1 + 3 * labels)


class CueReader:
    def __init__(self, dictionaries: Dictionaries, labels: Sequence[str]) -> None:
        self._dictionary = dictionaries.tagger()
        self._kinds = {label: kind for kind, label in enumerate(labels)}

    def __call__(self, text: str, tokens: Sequence[Token]) -> NDArray[np.int64]:
        """(word, cue)."""
        edges = np.fromiter(chain.from_iterable(tokens), np.int64).reshape(-1, 2)
        quantities = find_quantities(text)
        suggested = self._dictionary.tag([Document("", text)])[0]
        placed = (
            _brackets(text),
            _abbreviations(text),
            ((found.start, found.end, 2 if found.is_amount else bool(found.unit)) for found in quantities),
            _measuring_sentences(text, quantities),
            ((span.start, span.end, self._kinds[span.label]) for span in suggested),
        )
        # Tokens cover all that is not a space, so a gap between two is one.
        spaced = np.ones(len(tokens) + 1, dtype=np.int64)
        spaced[1:-1] = edges[1:, 0] > edges[:-1, 1]
        surroundings = spaced[:-1] + 2 * spaced[1:] + 4 * np.minimum(_occurrences(text, tokens) - 1, 3)
        runs = np.fromiter(map(_run_kind, text.split()), np.int64)[spaced[:-1].cumsum() - 1]
        columns = [surroundings, runs, *(_places(edges, kind) for kind in placed)]
        return np.stack(columns, axis=1)


def _places(edges: NDArray[np.int64], stretches: Iterable[Stretch]) -> NDArray[np.int64]:
    """0 outside; else the stretch's kind and whether the word is first, inside or last. Later stretches win."""
    places = np.zeros(len(edges), dtype=np.int64)
    if not (flat := list(chain.from_iterable(stretches))):
        return places
    starts, ends, kinds = np.array(flat, dtype=np.int64).reshape(-1, 3).T
    firsts, stops = edges[:, 1].searchsorted(starts, side="right"), edges[:, 0].searchsorted(ends)
    for first, stop, kind in zip(firsts.tolist(), stops.tolist(), kinds.tolist(), strict=True):
        if first < stop:
            places[first:stop] = 3 * kind + 2
            places[stop - 1] = 3 * kind + 3
            places[first] = 3 * kind + 1
    return places


def _occurrences(text: str, tokens: Sequence[Token]) -> NDArray[np.int64]:
    words = [text[start:end] for start, end in tokens]
    return np.fromiter(map(Counter(words).__getitem__, words), np.int64)


@lru_cache(maxsize=50_000)
def _run_kind(run: str) -> int:
    """What stands between two spaces, since a name such as PS-b-P4VP is several words."""
    if run.isalpha() and run.islower():
        return 0
    return 1 + (sum(map(str.isupper, run)) > 1) + 2 * any(map(str.isdigit, run)) + 4 * ("(" in run[1:])


def _brackets(text: str) -> Iterator[Stretch]:
    """A bracket that touches its neighbours is part of a name; one between spaces is an aside."""
    for opening in _OPENING.finditer(text):
        start = opening.start()
        if end := after_bracket(text, start):
            yield start, end, text[start - 1 : start].isspace() + 2 * (text[end : end + 1] in " .,;")


def _abbreviations(text: str) -> Iterator[Stretch]:
    defined = find_abbreviations(text)
    for short in dict.fromkeys(abbreviation.short for abbreviation in defined):
        start = text.find(short)
        while start >= 0:
            end = start + len(short) + text.startswith("s", start + len(short))
            if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
                yield start, end, 1
            start = text.find(short, end)
    for abbreviation in defined:
        yield abbreviation.long_start, abbreviation.long_end, 0


def _measuring_sentences(text: str, quantities: Sequence[Quantity]) -> Iterator[Stretch]:
    """Sentences with a quantity, and within them the part that leads up to the last one."""
    found = sentences(text)
    owners = np.searchsorted([end for _, end in found], [quantity.start for quantity in quantities], side="right")
    for owner, quantity in dict(zip(owners.tolist(), quantities, strict=True)).items():
        start, end = found[owner]
        yield start, end, 0
        yield start, quantity.start, 1
