"""The monomers from which a sample's polymer was made."""

from bisect import bisect_left

from extraction.sentence import Part, Sample
from guidelines.ontology import Role

MOST_MONOMERS = 12


class Monomers:
    def __init__(self, text: str, samples: list[Sample], sentence_starts: list[int]) -> None:
        self._text, self._sentence_starts = text, sentence_starts
        self._monomers = [part for sample in samples for part in sample.parts if part.material.role is Role.MONOMER]
        self._polymers = [part for sample in samples for part in sample.parts if part.material.role is Role.POLYMER]
        self._has_several = any(part.material is not self._polymers[0].material for part in self._polymers)

    def of(self, sample: Sample | None, end: int) -> list[str]:
        """As written, of those named before `end`. Among several polymers, a monomer goes to the nearest."""
        if sample is None or not self._monomers or sample.main.material.role is Role.MATERIAL:
            return []
        last = bisect_left(self._monomers, end, key=_start)
        near = self._monomers[max(last - MOST_MONOMERS, 0) : last]
        if self._has_several and sample.main.material.role is Role.POLYMER:
            near = [part for part in near if self._nearest_polymer(part).material is sample.main.material]
        names: dict[int, str] = {}
        for part in near:
            names.setdefault(id(part.material), self._text[part.start : part.end])
        return list(names.values())

    def _nearest_polymer(self, monomer: Part) -> Part:
        def distance(polymer: Part) -> tuple[int, int]:
            ours, theirs = (bisect_left(self._sentence_starts, part.start + 1) for part in (monomer, polymer))
            return abs(ours - theirs), abs(polymer.start - monomer.start)

        following = bisect_left(self._polymers, monomer.start, key=_start)
        return min(self._polymers[max(following - 1, 0) : following + 1], key=distance)


def _start(part: Part) -> int:
    return part.start
