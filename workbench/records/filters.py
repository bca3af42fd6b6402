"""Which abstracts selection and extraction read. Light to import: each filter is loaded when it is opened."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from guidelines.errors import UserError

if TYPE_CHECKING:
    from workbench.workspace import Workspace

NONE, PAPER, TOPIC, CLASSIFIER = "none", "paper", "topic", "classifier"
FILTER_MEANINGS = {
    TOPIC: "those with a word, material or measured property of the field; all, where the guidelines list no topics",
    CLASSIFIER: "those that the classifier takes for relevant",
    PAPER: "those with one of the ontology's candidate words, whatever their marks",
    NONE: "all abstracts, whatever their marks",
}
FILTER_NAMES = tuple(FILTER_MEANINGS)


class Filter(Protocol):
    """Pickles, and holds no path or database, so it can be sent to a worker on another machine."""

    @property
    def name(self) -> str: ...

    @property
    def stamp(self) -> str:
        """Changes whenever the answers would."""

    def keeps(self, texts: Sequence[str]) -> list[bool]: ...


@dataclass(frozen=True)
class WordFilter:
    """Keeps abstracts with one of the strings, and all of them if there are no strings."""

    name: str
    words: tuple[str, ...] = ()

    @property
    def stamp(self) -> str:
        return f"{self.name} {self.words}"

    def keeps(self, texts: Sequence[str]) -> list[bool]:
        return [not self.words or any(word in text.lower() for word in self.words) for text in texts]


def open_filter(workspace: "Workspace", name: str | None = None) -> Filter:
    """With no name, the one that the settings name, else `topic`."""
    name = name or filter_in_use(workspace)
    if name not in FILTER_NAMES:
        raise UserError(f"There is no filter {name!r}. Choose one of {', '.join(FILTER_NAMES)}.")
    if name == PAPER:
        # Shetty et al. keep abstracts with "poly", which misses those on PMMA, Nafion or chitosan.
        return WordFilter(name, tuple(word.lower() for word in workspace.guidelines.ontology.candidate_words))
    if name == NONE:
        return WordFilter(name)
    from workbench.relevance.filtering import classifier_filter, topic_filter

    return topic_filter(workspace) if name == TOPIC else classifier_filter(workspace)


def filter_in_use(workspace: "Workspace") -> str:
    return workspace.settings.extraction.filter.strip().lower() or TOPIC
