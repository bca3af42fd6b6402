"""Everything that is known about pairs of names, as the rows that the classifier reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annotation.progress import SILENT, Progress
from training.embeddings.preprocessing import term_words
from training.embeddings.vectors import Matrix, Vectors
from training.synonyms.candidates import as_pairs, candidate_pairs, distinct
from training.synonyms.features import Pairs, spelling_features
from training.synonyms.seeds import SpellingJudge
from training.synonyms.spelling import spell
from training.synonyms.wordnet import WordNet

BELIEF, DEFINED, COSINE, BOTH_TERMS, SAME_SENSE, OPPOSITE, BROADER = range(7)
"""The first columns. The spelling's features and the two embeddings follow."""
COMPONENTS = 8
"""Of each embedding. All 200 would drown the other features until there were many thousands of answers."""
USUAL_COSINE = 0.6
"""Of names that are related without meaning the same."""


@dataclass(frozen=True)
class Sources:
    judge: SpellingJudge
    vectors: Vectors | None = None
    wordnet: WordNet | None = None


class Evidence:
    """About the names of one label. List the commonest first."""

    def __init__(self, names: Sequence[str], sources: Sources, defined: Mapping[tuple[int, int], float]) -> None:
        """`defined` gives, for an abbreviation and a long form, the share of its definitions that are that one."""
        self._sources, self._spellings = sources, list(map(spell, names))
        self._defined = {(min(pair), max(pair)): share for pair, share in defined.items()}
        if vectors := sources.vectors:
            rows = [vectors.rows_of(term_words(name)) for name in names]
            self._embedded = np.array([vectors.mean(own) for own in rows])
            self._is_term = np.array([len(own) == 1 for own in rows])
            # The same axes for every label, since one classifier serves them all.
            self._axes = np.linalg.eigh(vectors.matrix.T @ vectors.matrix)[1][:, -COMPONENTS:]

    def candidates(self) -> Pairs:
        listed = [*self._defined, *(self._sources.wordnet.synonyms(self._spellings) if self._sources.wordnet else ())]
        found = candidate_pairs(self._spellings, self._embedded if self._sources.vectors else None)
        return distinct(np.concatenate([found, as_pairs(listed)]))

    def rows(self, pairs: Pairs, progress: Progress = SILENT) -> Matrix:
        spelled = spelling_features(self._spellings, pairs, progress)
        known = np.zeros((len(pairs), BROADER + 1), np.float32)
        ordered = np.sort(pairs).tolist()
        known[:, DEFINED] = [self._defined.get((one, other), 0) for one, other in ordered]
        if wordnet := self._sources.wordnet:
            known[:, SAME_SENSE:] = [wordnet.relations(self._spellings[a], self._spellings[b]) for a, b in ordered]
        embeddings = []
        if self._sources.vectors:
            one, other = self._embedded[pairs[:, 0]], self._embedded[pairs[:, 1]]
            known[:, COSINE], known[:, BOTH_TERMS] = (one * other).sum(axis=1), self._is_term[pairs].all(axis=1)
            embeddings = [(one + other) @ self._axes, np.abs((one - other) @ self._axes)]
        known[:, BELIEF] = _belief(self._sources.judge.log_odds(spelled), known)
        return np.column_stack([known, spelled, *embeddings]).astype(np.float32)


def _belief(spelling: Matrix, known: Matrix) -> Matrix:
    """Log-odds before any answer. The tables teach only spelling, so the other weights are a first guess."""
    defined = known[:, DEFINED]
    belief = np.where(defined > 0, 5 * defined - 2 + 0.4 * spelling, spelling)
    belief = np.where(known[:, SAME_SENSE], np.maximum(belief, 0), belief) - 3 * known[:, OPPOSITE]
    # The mean of a name's words is near that of any name that shares some, so only whole terms count here.
    usage: Matrix = 5 * known[:, BOTH_TERMS] * np.maximum(known[:, COSINE] - USUAL_COSINE, -0.2)
    return (belief + usage).astype(np.float32)
