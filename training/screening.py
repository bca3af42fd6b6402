"""A quick model picks the abstracts that a slow one reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from annotation.documents import Document
from training.lattice_tagger import LatticeTagger

LEAST_CHANCE = 0.1


@dataclass(frozen=True)
class Screen:
    tagger: LatticeTagger
    labels: Collection[str]
    """The tagger's labels without one of which there is no record."""

    def passes(self, documents: Sequence[Document]) -> list[bool]:
        return [chance >= LEAST_CHANCE for chance in self.chances(documents)]

    def chances(self, documents: Sequence[Document]) -> list[float]:
        """The highest chance of any word that it lies in a wanted span, wherever that span's ends are."""
        own = self.tagger.design.labels
        tags = [2 * own.index(label) + step for label in self.labels for step in (1, 2)]
        found = [0.0] * len(documents)
        for indices, _, lattice in self.tagger.lattices(documents):
            for index, chance in zip(indices, lattice.marginals[..., tags].sum(axis=2).max(axis=0), strict=True):
                found[index] = float(chance)
        return found
