"""What a sample is made of: its other materials with their amounts, and its monomers."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from extraction.linking.names import Link
from extraction.linking.samples import MEDIA, Choice, sample_lists
from extraction.materials import Material
from extraction.records import Composition
from extraction.sentence import Number, Part, Sample, Sentence
from guidelines.ontology import Role

SENTENCES_BACK = 6
MOST_MONOMERS = 12
_POLYMERIC = (Role.POLYMER, Role.CLASS)

_NEAT = re.compile(
    r"\b(?:neat|pure|pristine|unfilled|unmodified|virgin|bare|plain|undoped|unplastici[sz]ed)[ -]$", re.IGNORECASE
)
_NEAT_SAMPLE = re.compile(
    r"\b(?:neat|pure|pristine|unfilled|unmodified|virgin) (?:polymer|matrix|resin|film|membrane|one|sample)"
)
_MIXED = re.compile(
    r"\b(?:(?P<composite>(?:nano|bio)?composites?|hybrids?|mmms?|mixed (?:- )?matrix)|(?P<blend>blends?)|electrolytes?|filled|doped)\b"
)
_AMOUNT_BEFORE = re.compile(r"(?:\) )?(?:(?:loading|content) )?(?:of )?(?:(?!and|for|in|to|the|with)[a-z]+ |- ){0,2}")
_AMOUNT_AFTER = re.compile(
    r"(?:[a-z]+ ){0,2}(?:\( |, )?(?:(?:of|at|is|was|=|to|from|up|reached|reaches|an?|loading|content|about|increased) ){0,4}"
)
_BLENDED = re.compile(
    r"\b(?:blend|mix|add|incorporat|toughen|plastici[sz]|fill|reinforc|dop|load|contain|dispers|embed)\w*"
)
_JOINED = re.compile(r"(?:[a-z]+ ){0,3}(?:with|containing|into|to|in|and) (?:A )?(?:of )?(?:[a-z]+ )?")
_NOT_IN_SAMPLE = re.compile(
    r"(?:\b(?:for|towards?|against|from|in|on|onto|vs \.?|versus|without|(?:rejection|adsorption|removal|separation) of"
    r"|cataly[sz]ed by|initiated by)(?: an?| the| aqueous| [AQ])?)$"
)
_AS_AID = re.compile(
    r"(?:as (?:an? |the )?(?:\w+ )?)?(?:solvent|solution|catalyst|initiator|substrate|rejection|feed|atmosphere|N\b|- free)"
)


@dataclass(slots=True)
class Makeup:
    components: list[dict[str, Any]] = field(default_factory=list)
    composition: Composition = "neat"


class Composer:
    """For one abstract. `sentence_at` gives a sentence by its number."""

    def __init__(
        self,
        text: str,
        samples: list[Sample],
        sentence_at: Callable[[int], Sentence],
        split: Callable[[Part], list[Part]],
    ) -> None:
        self._text, self._samples, self._sentence_at, self._split = text, samples, sentence_at, split
        self._monomers = [part for sample in samples for part in sample.parts if part.material.role is Role.MONOMER]
        self._monomer_starts = [part.start for part in self._monomers]
        self._polymers = {id(s.main.material) for s in samples if s.main.material.role is Role.POLYMER}
        self._is_alone = (
            len({id(part.material) for s in samples for part in s.parts if part.material.role is not Role.MONOMER}) < 2
        )

    def makeup(self, number: int, link: Link, choice: Choice) -> Makeup:
        sample = choice.sample
        if sample is None:
            return Makeup()
        sentence = self._sentence_at(number)
        value = link.value
        here = sample in sentence.samples
        if len(sample.parts) == 1 and here and _NEAT.search(self._text[max(sample.start - 15, 0) : sample.start]):
            return Makeup()
        if _NEAT_SAMPLE.search(sentence.after(value, 5)):
            return Makeup()
        found: dict[Part, Number | None] = dict.fromkeys(p for p in sample.parts if p is not sample.main)
        found |= dict.fromkeys(self._split(sample.main)[1:])
        side = sentence.comparisons[value.position]
        mixed = _MIXED.search(
            " ".join(w for w, s in zip(sentence.words, sentence.comparisons, strict=True) if s == side)
        )
        if not self._is_alone:
            found |= self._partners(sentence, sample, value, choice.listed)
            for earlier in range(number - 1, max(number - SENTENCES_BACK, 0) - 1, -1):
                if found or (here and not mixed):
                    break
                found = self._introduced(self._sentence_at(earlier), sample.main.material)
        if value.becomes and not any(amount and amount.becomes for amount in found.values()) and len(sample.parts) == 1:
            return Makeup()  # The value before the addition.
        return self._describe(sample, found, mixed.lastgroup if mixed and self._is_alone else None)

    def monomers(self, sample: Sample | None, sentence: Sentence) -> list[str]:
        """Those of the nearest sentence that names any; with several polymers, only if it names this one too."""
        if sample is None or not self._monomers or sample.main.material.role is Role.MATERIAL:
            return []
        last = bisect_left(self._monomer_starts, sentence.end)
        near = self._monomers[max(last - MOST_MONOMERS, 0) : last]
        if len(self._polymers) > 1 and sample.main.material.role is Role.POLYMER:
            near = [part for part in near if self._is_named_with(part, sample.main.material)]
        names: dict[int, str] = {}
        for part in near:
            names.setdefault(id(part.material), self._text[part.start : part.end])
        return list(names.values())

    def _is_named_with(self, monomer: Part, polymer: Material) -> bool:
        """Whether, of the polymers named before and after a monomer, the nearer is this one."""
        index = bisect_left(self._samples, monomer.start, key=lambda sample: sample.start)
        near = [s for s in self._samples[max(index - 8, 0) : index + 8] if s.main.material.role is Role.POLYMER]

        def distance(sample: Sample) -> tuple[int, int]:
            first, last = sorted((sample.start, monomer.start))
            return self._text.count(". ", first, min(last, first + 2000)), last - first

        return bool(near) and min(near, key=distance).main.material is polymer

    def _introduced(self, sentence: Sentence, material: Material) -> dict[Part, Number | None]:
        """The partners that an earlier sentence gives a material. Their amounts hold only if each has just one."""
        for sample in sentence.samples:
            if sample.main.material is material and not _NEAT.search(
                self._text[max(sample.start - 15, 0) : sample.start]
            ):
                found: dict[Part, Number | None] = dict.fromkeys(p for p in sample.parts if p is not sample.main)
                found |= self._partners(sentence, sample, None, None)
                if found:
                    listed = [number.list_start for number in sentence.numbers]
                    return {p: n if n and listed.count(n.list_start) == 1 else None for p, n in found.items()}
        return {}

    def _partners(
        self, sentence: Sentence, sample: Sample, value: Number | None, listed: Sample | None
    ) -> dict[Part, Number | None]:
        here = sample in sentence.samples
        side = sentence.comparisons[(value or sample).position]
        rivals = next((run for run in sample_lists(sentence) if listed in run), []) if listed else []
        found: dict[Part, Number | None] = {}
        amount = _amount(sentence, sample, value) if here and len(sample.parts) > 1 else None
        for part in sample.parts if amount else ():
            if part is not sample.main:
                found[part] = amount
        for other in sentence.samples:
            if (
                other is sample
                or (other in rivals and other is not listed)
                or sentence.comparisons[other.position] != side
            ):
                continue
            if other.main.material is sample.main.material or not self._belongs(
                sentence, sample, other, here, other is listed
            ):
                continue
            amount = _amount(sentence, other, value)
            known = next((part for part in found if part.material is other.main.material), None)
            if known is None or (amount and (found[known] is None or _is_nearer(amount, found[known], value))):
                found[known or other.main] = amount
        return found

    def _belongs(self, sentence: Sentence, sample: Sample, other: Sample, here: bool, is_listed: bool) -> bool:
        role = other.main.material.role
        if role is Role.MONOMER or MEDIA.fullmatch(self._text, other.main.start, other.main.end):
            return False
        has_amount = _amount(sentence, other, None) is not None
        if role is Role.MATERIAL and sample.main.material.role is not Role.MATERIAL:
            aid = _AS_AID.match(sentence.after(other, 4))
            return is_listed or not (aid or (not has_amount and _NOT_IN_SAMPLE.search(sentence.before(other, 4))))
        if not here:
            return has_amount
        left, right = sorted((sample, other), key=lambda one: one.position)
        if not _JOINED.fullmatch(sentence.outside_brackets(left, right) + " "):
            return (
                has_amount
                and role is Role.POLYMER
                and other.main.material.role is sample.main.material.role
                and bool(_BLENDED.search(sentence.stretch(left.position - 5, right.position + 3)))
            )
        near = (
            sentence.stretch(left.position - 5, right.position)
            if "and" in sentence.between(left, right)
            else sentence.stretch(left.position - 5, right.position + 2)
        )
        return has_amount or bool(_BLENDED.search(near))

    def _describe(self, sample: Sample, found: dict[Part, Number | None], called: str | None) -> Makeup:
        components: dict[int, dict[str, Any]] = {}
        roles = [sample.main.material.role]
        for part, amount in found.items():
            material = part.material
            if material is sample.main.material or material.role is Role.MONOMER:
                continue
            roles.append(material.role)
            written = None if amount is None else self._text[amount.start : amount.end]
            if amount and written and amount.measures[-1].borrows_unit:
                written += f" {amount.unit}"
            name = self._text[part.start : part.end]
            components[id(material)] = {
                "material": name,
                "normalized": material.normalized,
                "role": material.role.value,
                "amount": written,
            }
        composition: Composition = "neat"
        if (len(roles) > 1 and Role.MATERIAL in roles) or (len(roles) == 1 and called == "composite"):
            composition = "composite"
        elif len(roles) > 1 or called == "blend":
            composition = "blend"
        return Makeup(list(components.values()), composition)


def _is_nearer(amount: Number, other: Number | None, value: Number | None) -> bool:
    return (
        bool(value and other)
        and value is not None
        and other is not None
        and abs(amount.position - value.position) < abs(other.position - value.position)
    )


def _amount(sentence: Sentence, sample: Sample, value: Number | None) -> Number | None:
    """The amount written next to a sample. Of a list of amounts, the one in the value's place in its own list."""
    amounts = [
        number for number in sentence.numbers if number.letter == "A" and abs(number.position - sample.position) < 9
    ]
    for amount in sorted(
        amounts, key=lambda amount: (amount.position > sample.position, abs(amount.position - sample.position))
    ):
        if amount.position < sample.position:
            adjacent = _AMOUNT_BEFORE.fullmatch((sentence.between(amount, sample) + " ").lstrip())
        else:
            adjacent = _AMOUNT_AFTER.fullmatch((sentence.between(sample, amount) + " ").lstrip())
            adjacent = adjacent if not sentence.after(amount, 2).startswith(("M", "of M")) else None
        if not adjacent:
            continue
        listed = [
            number for number in sentence.numbers if number.list_start == amount.list_start and number.letter == "A"
        ]
        if len(listed) == 1 or value is None:
            return amount
        values = [
            number for number in sentence.numbers if number.list_start == value.list_start and number.letter == "V"
        ]
        return listed[values.index(value)] if len(values) == len(listed) else None
    return None
