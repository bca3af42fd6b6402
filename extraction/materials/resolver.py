"""Joining an abstract's mentions into materials."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from annotation.abbreviations import find_abbreviations, is_short_form
from annotation.documents import Span
from extraction.materials.names import NameReader, Reading
from extraction.materials.variants import misspellings
from guidelines.loader import Guidelines
from guidelines.ontology import Role
from guidelines.polymers import Polymer, load_polymers

MATERIAL_ROLES = (Role.POLYMER, Role.CLASS, Role.MONOMER, Role.MATERIAL)
POLYMER_ROLES = (Role.POLYMER, Role.CLASS)
NAMES_COMPARED = 40
"""A name is checked for misspelling against this many earlier ones, which keeps long texts linear."""


@dataclass(frozen=True, slots=True)
class Material:
    mentions: tuple[Span, ...]
    """In the order of the text."""
    role: Role
    normalized: str | None
    polymer_class: str | None


@dataclass(frozen=True, slots=True)
class _Definition:
    short: Reading
    long: Reading
    mention: int | None
    """The mention in the long form, which may cover only its last words."""


class MaterialResolver:
    def __init__(self, guidelines: Guidelines) -> None:
        self._roles = {label: role for label, role in guidelines.ontology.roles.items() if role in MATERIAL_ROLES}
        self._read = NameReader(load_polymers(guidelines)).read

    def resolve(self, text: str, spans: Iterable[Span]) -> list[Material]:
        """The materials in order of first mention. Spans that are not materials are passed over."""
        mentions = sorted(span for span in spans if span.label in self._roles)
        if not mentions:
            return []
        readings = self._readings(text, mentions)
        by_key: dict[str, list[Span]] = {}
        for mention, reading in zip(mentions, readings, strict=True):
            by_key.setdefault(reading.key, []).append(mention)
        distinct = {reading.key: reading for reading in readings}
        named = {one.name for reading in readings if not reading.abbreviated for one in reading.usual}
        groups: dict[str | Polymer, tuple[list[Span], Reading, Polymer | None]] = {}
        unknown: dict[str, list[str]] = {}
        for key, reading in distinct.items():
            polymer = _meaning(reading, self._role(by_key[key]), named)
            identity: str | Polymer = polymer if polymer and not reading.graded else key
            if not polymer and not reading.abbreviated:
                earlier = unknown.setdefault(reading.locants, [])
                if slips := misspellings(key, earlier[-NAMES_COMPARED:]):
                    identity = slips[0]
                else:
                    earlier.append(key)
            groups.setdefault(identity, ([], reading, polymer))[0].extend(by_key[key])
        return [self._material(*group) for group in groups.values()]

    def _readings(self, text: str, mentions: Sequence[Span]) -> list[Reading]:
        """Each mention's reading; for an abbreviation that the text defines, that of its long form."""
        readings = [self._read(text[mention.start : mention.end]) for mention in mentions]
        mentioned = {reading.key for reading in readings}
        defined: dict[str, Reading] = {}
        shorts_by_long: dict[str, set[str]] = {}
        definitions = [one for one in self._definitions(text, mentions) if one.short.key in mentioned]
        for definition in definitions:
            shorts_by_long.setdefault(definition.long.key, set()).add(definition.short.key)
        for definition in definitions:
            meaning = _defined_meaning(definition, shared=len(shorts_by_long[definition.long.key]) > 1)
            meaning = defined.setdefault(definition.short.key, meaning)
            if definition.mention is not None:
                readings[definition.mention] = meaning
        return [defined.get(reading.key, reading) for reading in readings]

    def _definitions(self, text: str, mentions: Sequence[Span]) -> Iterator[_Definition]:
        starts = [mention.start for mention in mentions]
        spelled_out = set()
        for pair in find_abbreviations(text):
            spelled_out.add(max(pair.short_start, pair.long_start))
            first, last = bisect_right(starts, pair.long_start), bisect_left(starts, pair.long_end)
            if first and mentions[first - 1].end > pair.long_start:
                first -= 1
            if last - first != 1:
                yield _Definition(self._read(pair.short), self._read(pair.long), None)
            elif mentions[first].end < max(pair.long_end, pair.short_end) + 1 and not (
                mentions[first].start <= pair.short_start < mentions[first].end
            ):
                long = text[min(starts[first], pair.long_start) : max(mentions[first].end, pair.long_end)]
                yield _Definition(self._read(pair.short), self._read(long), first)
        # A code in brackets right after a name defines it even if the letters do not match: "nylon 12 (N-1)".
        for position, (name, code) in enumerate(pairwise(mentions)):
            if (
                code.start not in spelled_out
                and text[name.end : code.start] in (" (", "(", " [")
                and text[code.end : code.end + 1] in (")", "]")
                and is_short_form(text[code.start : code.end])
                and (self._roles[name.label] in POLYMER_ROLES) == (self._roles[code.label] in POLYMER_ROLES)
            ):
                long_form, short = self._read(text[name.start : name.end]), self._read(text[code.start : code.end])
                if not long_form.abbreviated and _compatible(long_form, short):
                    yield _Definition(short, long_form, position)

    def _role(self, mentions: Sequence[Span]) -> Role:
        roles = [self._roles[mention.label] for mention in mentions]
        return roles[0] if len(set(roles)) == 1 else Counter(roles).most_common(1)[0][0]

    def _material(self, mentions: list[Span], reading: Reading, polymer: Polymer | None) -> Material:
        role = self._role(mentions)
        if polymer:
            return Material(tuple(sorted(mentions)), role, polymer.name, polymer.polymer_class)
        return Material(tuple(sorted(mentions)), role, None, reading.polymer_class if role in POLYMER_ROLES else None)


def _meaning(reading: Reading, role: Role, named: set[str]) -> Polymer | None:
    """An abbreviation stands for the one of its polymers that the text names in full, else for its usual one."""
    if role not in POLYMER_ROLES and (reading.abbreviated or role is Role.MONOMER):
        return None
    candidates = [one for one in reading.usual if one.name in named]
    candidates = candidates or [one for one in reading.rare if one.name in named] or list(reading.usual)
    return candidates[0] if len(candidates) == 1 else None


def _compatible(long: Reading, short: Reading) -> bool:
    """Whether nothing in the table speaks against two names being one material."""
    return not long.usual or not short.usual or long.usual[0] in short.usual or _narrows(short, long)


def _narrows(short: Reading, long: Reading) -> bool:
    """As in "polyester (PET)", where the bracket says which member of the family is meant."""
    if len(long.usual) != 1 or len(short.usual) != 1 or not long.usual[0].family:
        return False
    family, member = long.usual[0], short.usual[0]
    return not member.family and member.polymer_class == family.name


def _defined_meaning(definition: _Definition, shared: bool) -> Reading:
    short, long = definition.short, definition.long
    if _narrows(short, long):
        return short
    if shared:
        # "polyimide (PI-1)" and "polyimide (PI-2)" are two samples.
        return Reading(short.key, short.locants, long.abbreviated, long.usual, (), True, long.polymer_class)
    return long
