"""A classifier of abstracts as relevant or not: logistic regression over word stems and pairs of them.

Each feature is scaled by the root of how much likelier it is in one class than in the other, a milder form of the
naive Bayes ratio of Wang and Manning (2012).
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import normalize

FOLDS = 5
MOST_FEATURES = 200_000
INVERSE_PENALTY = 30.0
THRESHOLD = 0.5

_STEM = re.compile(r"([^\W\d_]{1,6})[^\W\d_]*")

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Accuracy:
    """In percent, of the relevant class."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, relevant: Sequence[bool], kept: Sequence[bool]) -> Self:
        precision, recall, f1, _ = precision_recall_fscore_support(relevant, kept, average="binary", zero_division=0)
        return cls(100 * float(precision), 100 * float(recall), 100 * float(f1))


@dataclass(frozen=True)
class _Weights:
    scales: Floats
    weights: Floats
    bias: float

    def chances(self, counts: Any) -> Floats:
        return np.asarray(expit(_scaled(counts, self.scales) @ self.weights + self.bias))


@dataclass(frozen=True)
class RelevanceClassifier:
    features: list[str]
    fitted: _Weights

    @cached_property
    def _counter(self) -> CountVectorizer:
        return CountVectorizer(analyzer=_features, vocabulary=self.features, dtype=np.float64)

    def chances(self, texts: Sequence[str]) -> Floats:
        """That each is relevant."""
        return self.fitted.chances(self._counter.transform(texts)) if texts else np.zeros(0)

    def keeps(self, texts: Sequence[str]) -> list[bool]:
        return [bool(chance >= THRESHOLD) for chance in self.chances(texts)]

    def to_json(self) -> str:
        fitted = self.fitted
        return json.dumps([self.features, fitted.scales.tolist(), fitted.weights.tolist(), fitted.bias])

    @classmethod
    def from_json(cls, stored: str) -> Self:
        features, scales, weights, bias = json.loads(stored)
        return cls(features, _Weights(np.array(scales), np.array(weights), bias))


def train_classifier(texts: Sequence[str], relevant: Sequence[bool]) -> tuple[RelevanceClassifier, Accuracy]:
    """The classifier, and its accuracy by cross-validation. Each class needs at least `FOLDS` examples."""
    counter = CountVectorizer(analyzer=_features, min_df=2, max_features=MOST_FEATURES, dtype=np.float64)
    counts, classes = counter.fit_transform(texts), np.array(relevant)
    chances = np.zeros(len(texts))
    for taught, held in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(counts, classes):
        chances[held] = _fit(counts[taught], classes[taught]).chances(counts[held])
    classifier = RelevanceClassifier(counter.get_feature_names_out().tolist(), _fit(counts, classes))
    return classifier, Accuracy.of(relevant, (chances >= THRESHOLD).tolist())


def _features(text: str) -> list[str]:
    stems = _STEM.findall(text.lower())
    # The empty feature is in every text, so that texts with no word in common still have one.
    return ["", *stems, *map(" ".join, pairwise(stems))]


def _fit(counts: Any, classes: NDArray[np.bool_]) -> _Weights:
    inside, outside = (counts[rows].getnnz(axis=0) + 1.0 for rows in (classes, ~classes))
    ratios = np.log(inside / inside.sum()) - np.log(outside / outside.sum())
    scales = np.sqrt(np.abs(ratios)) * (counts.getnnz(axis=0) > 0)
    regression = LogisticRegression(C=INVERSE_PENALTY, class_weight="balanced", solver="liblinear", random_state=0)
    regression.fit(_scaled(counts, scales), classes)
    return _Weights(scales, regression.coef_[0], float(regression.intercept_[0]))


def _scaled(counts: Any, scales: Floats) -> Any:
    scaled = counts.copy()
    scaled.data = (1 + np.log(scaled.data)) * scales[scaled.indices]
    return normalize(scaled, copy=False)
