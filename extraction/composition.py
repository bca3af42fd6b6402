"""What else a sample holds besides its main material, and so whether it is neat, a blend or a composite."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from annotation.documents import Span
from extraction.amounts import amount_of, loose_amount
from extraction.linking.lists import sample_lists
from extraction.linking.samples import Choice
from extraction.linking.traits import MEDIA
from extraction.materials import Material, MaterialResolver
from extraction.records import Composition
from extraction.sentence import Number, Part, Sample, Sentence
from guidelines.ontology import Role

SENTENCES_BACK = 6
NEIGHBOURS = 8
"""How many samples on each side of a value may be its components."""

Partners = dict[Part, Number | None]
"""The other materials of a sample, each with its amount."""

_PURE = r"\b(?:neat|pure|pristine|unfilled|unmodified|virgin|bare|plain|undoped|unplastici[sz]ed)"
_NEAT = re.compile(rf"{_PURE}[ -]$", re.IGNORECASE)
_NEAT_AFTER_VALUE = re.compile(rf"{_PURE} (?:polymer|matrix|resin|film|membrane|one|sample)")
_CALLED: dict[str, Composition | None] = {
    **dict.fromkeys(("composite", "nanocomposite", "biocomposite", "mmm"), "composite"),
    **dict.fromkeys(("hybrid", "electrolyte", "filled", "doped", "loading")),
    "blend": "blend",
}
_CALLED |= {word + "s": kind for word, kind in _CALLED.items()}
_FORMULATES = frozenset({"A", *_CALLED})
_MIXED_IN = re.compile(
    r"\b(?:blend|mix|add|incorporat|toughen|plastici[sz]|fill|reinforc|dop|load|contain|dispers|embed)"
)
_JOINED = re.compile(r"(?:[a-z]+ ){0,3}(?:with|containing|into|to|in|and) (?:A )?(?:of )?(?:[a-z]+ )?")
_OUTSIDE = re.compile(
    r"\b(?:for|towards?|against|from|in|on|onto|vs \.?|versus|without|(?:rejection|adsorption|removal|separation) of"
    r"|(?:cataly[sz]ed|initiated) by)(?: an?| the| aqueous| [AQ])?$"
)
_AID = re.compile(
    r"(?:as (?:an? |the )?(?:\w+ )?)?(?:solvent|solution|catalyst|initiator|substrate|rejection|feed|atmosphere)"
    r"|N\b|- free"
)
_ADDED = re.compile(r"\b(?:with|adding|containing|(?:addition|incorporation) of)(?: only)? A(?: of)?$")
_TIED = re.compile(r"(?:with|with A|for) M")
_MIXTURE_PART = re.compile(r"(?:[^/:()\[\]]|[(\[][^()\[\]]*[)\]])+")
_POLYMER_CODE = re.compile(r"(?i:poly)|P(?!C[\W\d_]*BM)[A-Z0-9(]")


@dataclass(slots=True)
class Makeup:
    components: list[dict[str, Any]] = field(default_factory=list)
    composition: Composition = "neat"


class Composer:
    """For one abstract. By its number, `sentence_at` gives a sentence and `samples_in`, quicker, its samples."""

    def __init__(
        self,
        text: str,
        samples: list[Sample],
        sentence_at: Callable[[int], Sentence],
        samples_in: Callable[[int], list[Sample]],
        resolver: MaterialResolver,
    ) -> None:
        self._text, self._sentence_at, self._resolver = text, sentence_at, resolver
        self._samples_in = samples_in
        self._by_name = {text[part.start : part.end]: part.material for sample in samples for part in sample.parts}
        self._is_alone = len({id(one) for one in self._by_name.values() if one.role is not Role.MONOMER}) < 2
        self._introductions: dict[tuple[int, int, bool], Partners] = {}

    def makeup(self, number: int, value: Number, choice: Choice) -> Makeup:
        sample, sentence = choice.sample, self._sentence_at(number)
        if sample is None:
            return Makeup()
        here = sample in sentence.samples
        side = sentence.compared[value.position]
        words = [w for w in _CALLED.keys() & sentence.words if sentence.compared[sentence.words.index(w)] == side]
        if "mmm" in words and "MMM" not in self._text:  # The space group I4/mmm is no mixed matrix membrane.
            words.remove("mmm")
        if (here and self._is_neat(sample)) or _NEAT_AFTER_VALUE.search(sentence.after(value, 5)):
            return Makeup()
        called = max(filter(None, map(_CALLED.get, words)), default=None)  # A composite outranks a blend.
        found = _own_parts(sentence, sample, value) | dict.fromkeys(self._split(sample.main)[1:])
        if not self._is_alone:
            for part, amount in self._partners(sentence, sample, value, choice.listed).items():
                _add(found, part, amount, value)
            if not found and (words or not here):
                found = dict(self._introduced(number, sample.main.material, called == "composite"))
        if not (found or called):
            return Makeup()
        if len(found) == 1 and (amount := loose_amount(sentence, value)):
            found = dict.fromkeys(found, amount)
        amounts_move = any(one.letter == "A" and one.becomes for one in sentence.numbers)
        if value.becomes and len(sample.parts) == 1 and not amounts_move and not words:
            return Makeup()  # The value before the addition.
        return self._describe(sample, found, called)

    def _is_neat(self, sample: Sample) -> bool:
        return len(sample.parts) == 1 and bool(_NEAT.search(self._text[max(sample.start - 15, 0) : sample.start]))

    def _introduced(self, number: int, material: Material, is_composite: bool) -> Partners:
        """The partners that the nearest earlier sentence gives a material; for a composite, any filler will do."""
        key = number, id(material), is_composite
        if key not in self._introductions:
            earlier = range(number - 1, max(number - SENTENCES_BACK, 0) - 1, -1)
            mixing = (self._sentence_at(n) for n in earlier if _names_with_another(self._samples_in(n), material))
            found = next(filter(None, (self._named_with(sentence, material) for sentence in mixing)), {})
            if is_composite and not any(part.material.role is Role.MATERIAL for part in found):
                found |= next(filter(None, (self._fillers(self._sentence_at(n)) for n in earlier)), {})
            self._introductions[key] = found
        return self._introductions[key]

    def _named_with(self, sentence: Sentence, material: Material) -> Partners:
        for sample in sentence.samples:
            if sample.main.material is material and not self._is_neat(sample):
                found = _own_parts(sentence, sample, None)
                if not _FORMULATES.isdisjoint(sentence.words) or _MIXED_IN.search(" ".join(sentence.words)):
                    found |= self._partners(sentence, sample, None, None)
                if found:
                    return {part: _if_sole(sentence, amount) for part, amount in found.items()}
        return {}

    def _fillers(self, sentence: Sentence) -> Partners:
        fillers = [sample for sample in sentence.samples if self._is_filler(sentence, sample)]
        return {sample.main: _if_sole(sentence, amount_of(sentence, sample, None)) for sample in fillers}

    def _partners(self, sentence: Sentence, sample: Sample, value: Number | None, listed: Sample | None) -> Partners:
        side = sentence.compared[(value or sample).position]
        rivals = next((run for run in sample_lists(sentence) if listed in run), []) if listed else []
        found: Partners = {}
        anothers = _tied_to_other_values(sentence, value) if value else set()
        place = bisect_left(sentence.samples, (value or sample).position, key=lambda one: one.position)
        for other in sentence.samples[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS]:
            if other.main.material is sample.main.material or sentence.compared[other.position] != side:
                continue
            if other is listed and other.main.material.role is Role.MATERIAL:
                belongs = not _OUTSIDE.search(sentence.before(rivals[0], 4)) if rivals else False
            elif other in rivals or other in anothers:
                belongs = False
            elif other.main.material.role is Role.MATERIAL and sample.main.material.role is not Role.MATERIAL:
                belongs = self._is_filler(sentence, other)
            else:
                belongs = _is_mixed_with(sentence, sample, other)
            if belongs:
                _add(found, other.main, amount_of(sentence, other, value), value)
        return found

    def _is_filler(self, sentence: Sentence, sample: Sample) -> bool:
        if sample.main.material.role is not Role.MATERIAL or _AID.match(sentence.after(sample, 4)):
            return False
        if MEDIA.fullmatch(self._text, sample.main.start, sample.main.end):
            return False
        return bool(amount_of(sentence, sample, None)) or not _OUTSIDE.search(sentence.before(sample, 4))

    def _split(self, part: Part) -> list[Part]:
        """The materials of a mixture that is marked as one span, such as "P3HT:PCBM"."""
        written = self._text[part.start : part.end]
        if part.material.role is not Role.POLYMER or not ("/" in written or ":" in written) or part.material.normalized:
            return []
        parts = []
        for piece in _MIXTURE_PART.finditer(written):
            name = piece[0].strip()
            if not name[:1].isalpha():
                return []
            start = part.start + written.index(name, piece.start())
            if named := self._by_name.get(name):
                parts.append(Part(start, start + len(name), named))
                continue
            (known,) = self._resolver.resolve(name, [Span(0, len(name), part.material.mentions[0].label)])
            role = Role.POLYMER if known.normalized or _POLYMER_CODE.match(name) else Role.MATERIAL
            parts.append(Part(start, start + len(name), Material((), role, known.normalized, known.polymer_class)))
        return parts

    def _describe(self, sample: Sample, found: Partners, called: Composition | None) -> Makeup:
        distinct: Partners = {}
        for part, amount in found.items():
            _add(distinct, part, amount, None)
        components = [
            {
                "material": self._text[part.start : part.end],
                "normalized": part.material.normalized,
                "role": part.material.role.value,
                "amount": amount.written(self._text) if amount else None,
            }
            for part, amount in distinct.items()
            if part.material is not sample.main.material and not _is_made_of(sample.main.material, part.material)
        ]
        if not components:
            return Makeup([], called or "neat")
        roles = {sample.main.material.role, *(component["role"] for component in components)}
        return Makeup(components, "composite" if Role.MATERIAL in roles else "blend")


def _is_made_of(whole: Material, part: Material) -> bool:
    """A monomer, or an element of the formula, is no further component."""
    return part.role is Role.MONOMER or (len(part.elements) == 1 and part.elements < whole.elements)


def _names_with_another(samples: list[Sample], material: Material) -> bool:
    others = [part.material is not material for sample in samples for part in sample.parts]
    return any(others) and not all(others)


def _own_parts(sentence: Sentence, sample: Sample, value: Number | None) -> Partners:
    others = [part for part in sample.parts if part is not sample.main]
    amount = amount_of(sentence, sample, value) if len(others) == 1 and sample in sentence.samples else None
    return dict.fromkeys(others, amount)


def _add(found: Partners, part: Part, amount: Number | None, value: Number | None) -> None:
    """A material named twice is one partner, with the amount that is nearer to the value."""
    known = next((other for other in found if other.material is part.material), part)
    amounts = [one for one in (found.get(known), amount) if one]
    found[known] = min(amounts, key=lambda one: abs(one.position - (value or one).position), default=None)


def _if_sole(sentence: Sentence, amount: Number | None) -> Number | None:
    """An earlier sentence's amount holds for later values only if it is not one of a series."""
    return amount if amount and sum(one.list_start == amount.list_start for one in sentence.numbers) == 1 else None


def _tied_to_other_values(sentence: Sentence, value: Number) -> set[Sample]:
    """In "3 GPa with talc and 4 GPa with clay", each filler goes with one value."""
    if not _TIED.match(sentence.after(value, 3)):
        return set()
    tied = {
        sample for sample in sentence.samples if sentence.before(sample, 3).endswith(("V with", "V with A", "V for"))
    }
    return {sample for sample in tied if not 0 < sample.position - value.position < 4}


def _is_mixed_with(sentence: Sentence, sample: Sample, other: Sample) -> bool:
    """For two polymers, which may as well be named side by side as be mixed."""
    if other.main.material.role is Role.MONOMER:
        return False
    has_amount = amount_of(sentence, other, None) is not None
    if sample not in sentence.samples or (has_amount and _ADDED.search(sentence.before(other, 5))):
        return has_amount
    left, right = sorted((sample, other), key=lambda one: one.position)
    gap = sentence.outside_brackets(left, right)
    is_joined = bool(_JOINED.fullmatch(gap + " "))
    is_said = bool(_MIXED_IN.search(sentence.stretch(left.position - 5, right.position + (0 if "and" in gap else 2))))
    return is_joined + is_said + has_amount > 1
