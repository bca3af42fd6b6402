"""The filters that people's marks overrule."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import annotation
from guidelines.dictionaries import load_terms
from guidelines.errors import UserError
from guidelines.topics import load_topic_words
from workbench.records.filters import CLASSIFIER, NONE, TOPIC, WordFilter
from workbench.relevance import topic
from workbench.store.relevance import classifier_weights, verdicts
from workbench.workspace import Workspace

if TYPE_CHECKING:
    from training.relevance import RelevanceClassifier

Judge = Callable[[Sequence[str]], list[bool]]


@dataclass(frozen=True)
class MarkedFilter:
    name: str
    stamp: str
    judge: Judge
    marks: Mapping[str, bool]
    """By a digest of the text, since texts are all that a worker is given."""

    def keeps(self, texts: Sequence[str]) -> list[bool]:
        judged = self.judge(texts)
        return [self.marks.get(_digest(text), keeps) for text, keeps in zip(texts, judged, strict=True)]


def topic_filter(workspace: Workspace) -> MarkedFilter:
    guidelines = workspace.guidelines
    if not (words := load_topic_words(guidelines)):
        return _with_marks(workspace, TOPIC, WordFilter(NONE).keeps, "")
    terms = load_terms(guidelines)
    # A new release may find other names and numbers in the same text.
    code = [Path(topic.__file__), *sorted(Path(annotation.__file__).parent.rglob("*.py"))]
    basis = repr((guidelines.ontology.roles, words, terms, [path.read_bytes() for path in code]))
    return _with_marks(workspace, TOPIC, topic.TopicRules(guidelines.ontology, words, terms).keeps, basis)


def classifier_filter(workspace: Workspace) -> MarkedFilter:
    classifier, weights = stored_classifier(workspace)
    return _with_marks(workspace, CLASSIFIER, classifier.keeps, weights)


def stored_classifier(workspace: Workspace) -> tuple["RelevanceClassifier", str]:
    """The classifier, and the text that it was stored as."""
    from training.relevance import RelevanceClassifier

    if (weights := classifier_weights(workspace.db)) is None:
        raise UserError(
            "There is no relevance classifier yet. Mark some abstracts and run `workbench relevance train`, "
            "or choose another filter."
        )
    return RelevanceClassifier.from_json(weights), weights


def _with_marks(workspace: Workspace, name: str, judge: Judge, basis: str) -> MarkedFilter:
    # While annotators are tied, someone wants the abstract, so it stays.
    marks = {_digest(found.text): found.relevant is not False for found in verdicts(workspace.db)}
    return MarkedFilter(name, f"{name} {_digest(repr((basis, sorted(marks.items()))))}", judge, marks)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
