"""Deciding which names in an abstract are materials."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from annotation.preannotation.chemical_names import ChemicalNames
from annotation.preannotation.matching import Hit, longest
from guidelines.dictionaries import Term
from guidelines.ontology import Ontology, Role

_ABOUT_POLYMERS = re.compile(r"olymer|lastomer|acromolec|ydrogel|hermoplastic|hermoset|[Rr]ubber|\b[Rr]esin")
_NEAR_POLYMERS = re.compile(
    r"lend|omposite|embrane|caffold|lectrolyte|lectrosp|lass transition|ensile|olecular weight|elting|ib(?:er|re)|"
    r"odulus|[TM]_\{[gmnw]\}"
)
_PLURAL = re.compile(r"[^su]s$")


class MaterialFinder:
    def __init__(self, ontology: Ontology) -> None:
        self._roles = ontology.roles
        polymer, monomer = ontology.label_for(Role.POLYMER), ontology.label_for(Role.MONOMER)
        self._polymer = polymer and Term("", polymer)
        self._family = Term("", ontology.label_for(Role.CLASS) or polymer)
        self._monomer = monomer and Term("", monomer)

    def find(self, text: str, hits: Sequence[Hit]) -> list[Hit]:
        """The dictionary's hits, with the names that patterns add and without those that the subject rules out."""
        if not self._polymer:
            return longest(hits)
        names = ChemicalNames(text)
        shaped = [
            Hit(start, end, self._family if _PLURAL.match(text, end - 2, end) else self._polymer)
            for start, end in names.polymers()
        ]
        found = longest([*hits, *shaped])
        if _ABOUT_POLYMERS.search(text) or any(self._is_polymer(hit) and not _is_short(hit) for hit in found):
            found = longest([*found, *self._guesses(names)])
        else:
            # In physics PC is a photonic crystal and PET a scanner, and ethylene is no monomer without a polymer.
            near = any(hit.abbreviated and self._is_polymer(hit) for hit in found) and _NEAR_POLYMERS.search(text)
            found = [hit for hit in found if self._stands_alone(hit, bool(near))]
        return found

    def widen(self, text: str, hits: Sequence[Hit]) -> list[Hit]:
        if not any(map(self._is_polymer, hits)):
            return list(hits)
        names, widened = ChemicalNames(text), []
        for hit in hits:
            if self._is_polymer(hit):
                start, end = names.whole_polymer(hit.start, hit.end, hit.abbreviated)
                hit = replace(hit, start=start, end=end)
            widened.append(hit)
        return longest(widened)

    def _guesses(self, names: ChemicalNames) -> Iterator[Hit]:
        if self._polymer:
            yield from (Hit(start, end, self._polymer, abbreviated=True) for start, end in names.codes())
        if self._monomer:
            yield from (Hit(start, end, self._monomer) for start, end in names.compounds())

    def _is_polymer(self, hit: Hit) -> bool:
        return hit.term.used and self._roles.get(hit.term.label or "") in (Role.POLYMER, Role.CLASS)

    def _stands_alone(self, hit: Hit, near_polymers: bool) -> bool:
        role = self._roles.get(hit.term.label or "")
        if role is Role.MONOMER:
            return False
        if role in (Role.POLYMER, Role.CLASS, Role.MATERIAL) and _is_short(hit):
            return near_polymers and len(hit.term.text) > 2
        return True


def _is_short(hit: Hit) -> bool:
    """Abbreviations of up to three capitals have a meaning in every field."""
    return hit.abbreviated and 0 < len(hit.term.text) <= 3 and hit.term.text.isalpha()
