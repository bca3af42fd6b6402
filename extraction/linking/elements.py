"""Among formulae, which name a sample and which only a part of one: a dopant, a constituent or a polyhedron."""

import re
from collections.abc import Sequence

from extraction.sentence import Sample

_PLACEHOLDER = re.compile(r"(?:\b[A-Z][A-Za-z]?'?|_\{\w+\}) ?[=:] ?(?:[A-Z][a-z]?(?:,? (?:and|or) |, ?|/))*$")
_PART = re.compile(
    r"[- ](?:(?:co-?)?dop\w+|(?:oct|tetr|poly)ahedr\w+|(?:sub)?lattices?|sites?|(?:cat|an)?ions?|atoms?"
    r"|adatoms?|dimers?"
    r"|vacanc\w+|impurit\w+|defects?|concentrations?|contents?|substitut\w+|intercalat\w+|alloying|incorporation|rich"
    r"|poor|deficien\w+|terminat\w+|bonds?|orbitals?|moments?|spins?|planes?|chains?|contacts?|analog\w*|based|like"
    r"|counterpart|\d?[spdf]\b|[KL][-\s_\d])"
)
_BESIDE = re.compile(
    r"(?:\b(?:doped (?:with|by)|(?:doping|substitution|incorporation|addition) (?:of|with|by)|analog\w* (?:of|to)"
    r"|(?:grown|deposited|supported) on(?:to)?|such as|like|unlike|beyond)|%) $"
)


class Compounds:
    """What one abstract's formulae say of each other."""

    def __init__(self, text: str, samples: Sequence[Sample]) -> None:
        self._text = text
        sets = {part.material.elements for sample in samples for part in sample.parts}
        self._constituents = {element for elements in sets if len(elements) > 1 for element in elements}
        self._constituents.update(*(one.main.material.elements for one in samples if self._fills_placeholder(one)))
        self._has_compound = any(len(elements) != 1 for elements in sets)
        self._first = next((one.main.material for one in samples if not self._as_part(one)), None)

    def traits_of(self, sample: Sample) -> dict[str, float]:
        traits = self._as_part(sample)
        if sample.main.material is self._first:
            traits["named first"] = 1
        if len(sample.main.material.elements) == 1 and self._has_compound:
            traits["element"] = 1
        if _BESIDE.search(self._text, max(sample.start - 24, 0), sample.start):
            traits["beside the sample"] = 1
        return traits

    def _fills_placeholder(self, sample: Sample) -> bool:
        """As in "X = S, Se"."""
        is_element = len(sample.main.material.elements) == 1
        return is_element and bool(_PLACEHOLDER.search(self._text, max(sample.start - 40, 0), sample.start))

    def _as_part(self, sample: Sample) -> dict[str, float]:
        elements = sample.main.material.elements
        if self._fills_placeholder(sample):
            return {"part of a compound": 1}
        if _PART.match(self._text, sample.end):
            return {"part of a compound": 1 if len(elements) == 1 else 0.4}
        return {"constituent": 1} if len(elements) == 1 and elements <= self._constituents else {}
