"""Among formulae, which name a sample and which only a part of one, a relative or something used to make it."""

import re
from collections.abc import Sequence

from extraction.sentence import Sample

_PLACEHOLDER = re.compile(
    r"(?:(?:\b[A-Z][A-Za-z]?'?|_\{\w+\}) ?[=:]|\(\w{1,5} ?=) ?(?:[A-Z][a-z]?(?:,? (?:and|or) |, ?|/))*$"
)
_PART = re.compile(
    r"[- ](?:(?:co-?)?dop\w+|(?:oct|tetr|poly)ahedr\w+|(?:sub)?lattices?|sites?|(?:cat|an)?ions?|atoms?"
    r"|adatoms?|dimers?"
    r"|vacanc\w+|impurit\w+|defects?|concentrations?|contents?|substitut\w+|intercalat\w+|alloying|incorporation|rich"
    r"|poor|deficien\w+|terminat\w+|bonds?|orbitals?|moments?|spins?|planes?|chains?|contacts?|based"
    r"|counterpart|distances?|deposition|sublayers?|hybridi\w+|\d?[spdf](?:\b|_)|[KL][-\s_\d])"
)
_BESIDE = re.compile(
    r"(?:\b(?:doped (?:with|by)|(?:doping|substitution|incorporation|addition) (?:of|with|by)|analog\w* (?:of|to)"
    r"|(?:grown|deposited|supported) on(?:to)?|such as|like|unlike|beyond)|%) $"
)
_AIDS = (
    r"(?:substrate|template|wafer|buffer|flux|precursor|getter|target|electrode|capping layer|crucible|tip)(?:e?s)?\b"
)
_SERVES = re.compile(
    rf"(?: ?\([^()]{{1,8}}\))?(?:[- ](?:self-)?{_AIDS}| as (?:an?|the) (?:\w+ ){{0,2}}{_AIDS}|-supported| supported\b)"
)
_USED = re.compile(
    r"\b(?:molten|remov(?:es|ed|ing|al of)|(?:grown|deposited|supported|bonded) (?:on|onto|to)(?: an?)?) $"
)
_HAS_RELATIVE = re.compile(r"[- ](?:type\b|like\b|derived|derivatives?|allotropes?|analog|structure type)")
_IS_RELATIVE = re.compile(
    r"\b(?:derived from|(?:allotropes?|derivatives?|analog\w*) of|isostructural (?:to|with)|inspired by) $"
)
_FORMS = (
    r"(?:nano|micro|mono|bi|tri|multi|poly)?(?:film|layer|crystal|wire|tube|ribbon|sheet|particle|structure|membrane"
    r"|flake|rod|cluster|sample|grain|foil|foam|powder|pillar|clathrate)|metal\b|thin|single|quantum|solar|device"
    r"|transistor|MOSFET|resonator|on-insulator"
)
_IN_A_FORM = re.compile(rf"(?: ?\([^()]{{1,8}}\))?[- ](?:{_FORMS})")
_STUDIED = re.compile(
    r"(?:\b(?:in|bulk|pure|elemental|amorphous|\w*(?:crystalline|crystal|layer|porous|doped|ic)|black|[bf]cc|hcp|liquid"
    r"|(?:properties|films?|crystals?|phases?|layers?|structure|behaviou?r) of) |(?<![\w-])[α-ω]-)$"
)
_OWN_WORK = re.compile(
    r"(?:^|\. )(?:Here(?:in)?|We|(?:In t|T)h(?:is|e present) (?:work|study|paper|[Ll]etter|article))\b"
)


class Compounds:
    """What one abstract's formulae say of each other."""

    def __init__(self, text: str, samples: Sequence[Sample]) -> None:
        self._text = text
        sets = {part.material.elements for sample in samples for part in sample.parts}
        self._constituents = {element for elements in sets if len(elements) > 1 for element in elements}
        self._constituents.update(*(one.main.material.elements for one in samples if self._fills_placeholder(one)))
        self._has_compound = any(len(elements) != 1 for elements in sets)
        self._own_work = opening.start() if (opening := _OWN_WORK.search(text)) else 0
        introductions = {id(one.main.material): one for one in reversed(samples)}
        self._bystanders = {key for key, one in introductions.items() if self._stands_by(one)}
        self._studied = {id(one.main.material) for one in samples if self._is_studied(one)}
        self._first = next(
            (one.main.material for one in samples if self.carries_over(one) and not self._as_part(one)), None
        )

    def carries_over(self, sample: Sample) -> bool:
        """Whether it may have a value in another sentence. With none that may, the record has no material.

        An element is named for so many reasons that the abstract must somewhere speak of it as a sample.
        """
        material = sample.main.material
        if id(material) in self._bystanders or self._stands_by(sample):
            return False
        return len(material.elements) != 1 or id(material) in self._studied

    def is_background(self, sample: Sample, position: int) -> bool:
        """Whether it is named only before the "Here we…" that a value at this position follows."""
        return sample.main.material.mentions[-1].start < self._own_work <= position

    def traits_of(self, sample: Sample) -> dict[str, float]:
        traits = self._as_part(sample)
        if sample.main.material is self._first:
            traits["named first"] = 1
        if len(sample.main.material.elements) == 1 and self._has_compound:
            traits["element"] = 1
        if _BESIDE.search(self._text, max(sample.start - 24, 0), sample.start):
            traits["beside the sample"] = 1
        return traits

    def _stands_by(self, sample: Sample) -> bool:
        """As a substrate or a reagent does, and the parent of "a carbon allotrope" or "a GdFeO3-type oxide"."""
        lead = self._text[max(sample.start - 30, 0) : sample.start]
        return self._is_parent(sample) or bool(_SERVES.match(self._text, sample.end) or _USED.search(lead))

    def _is_parent(self, sample: Sample) -> bool:
        lead = self._text[max(sample.start - 30, 0) : sample.start]
        return bool(_HAS_RELATIVE.match(self._text, sample.end) or _IS_RELATIVE.search(lead))

    def _is_studied(self, sample: Sample) -> bool:
        if self._as_part(sample).get("part of a compound"):
            return False
        lead = self._text[max(sample.start - 30, 0) : sample.start]
        return bool(_IN_A_FORM.match(self._text, sample.end) or _STUDIED.search(lead.lower()))

    def _fills_placeholder(self, sample: Sample) -> bool:
        """As in "X = S, Se"."""
        is_element = len(sample.main.material.elements) == 1
        return is_element and bool(_PLACEHOLDER.search(self._text, max(sample.start - 40, 0), sample.start))

    def _as_part(self, sample: Sample) -> dict[str, float]:
        elements = sample.main.material.elements
        if self._fills_placeholder(sample) or self._is_parent(sample):
            return {"part of a compound": 1}
        if _PART.match(self._text, sample.end):
            return {"part of a compound": 1 if len(elements) == 1 else 0.4}
        return {"constituent": 1} if len(elements) == 1 and elements <= self._constituents else {}
