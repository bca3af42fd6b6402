"""Joining an abstract's mentions into materials."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

from annotation.documents import Span
from annotation.formulae import elements_of
from extraction.materials.definitions import find_definitions
from extraction.materials.names import NameReader, Reading
from extraction.materials.variants import misspellings
from extraction.standard_names import StandardNames
from guidelines.loader import Guidelines
from guidelines.ontology import Role
from guidelines.polymers import Polymer, load_polymers
from guidelines.spelling import spelling_key

MATERIAL_ROLES = (Role.POLYMER, Role.CLASS, Role.MONOMER, Role.MATERIAL)
POLYMER_ROLES = (Role.POLYMER, Role.CLASS)
NAMES_COMPARED = 40
"""A name is checked for misspelling against this many earlier ones, which keeps long texts linear."""

_place = attrgetter("start", "end")


@dataclass(frozen=True, slots=True)
class Material:
    mentions: tuple[Span, ...]
    """In the order of the text."""
    role: Role
    normalized: str | None
    polymer_class: str | None
    elements: frozenset[str] = frozenset()
    """Known only where the ontology's names are formulae."""


class MaterialResolver:
    def __init__(self, guidelines: Guidelines) -> None:
        self._roles = {label: role for label, role in guidelines.ontology.roles.items() if role in MATERIAL_ROLES}
        self._kinds = {label: Role.POLYMER if role in POLYMER_ROLES else label for label, role in self._roles.items()}
        self.reads_formulae = any(label in self._roles for label in guidelines.ontology.formula_labels)
        self.standard_names = StandardNames(guidelines)
        self._standard_labels = [label for label in self._roles if label in self.standard_names.labels]
        self._read_polymer = NameReader(load_polymers(guidelines)).read
        self._read = lru_cache(maxsize=50_000)(self._read_any) if self._standard_labels else self._read_polymer

    def standard_name(self, label: str, name: str) -> str | None:
        """Of a name taken by itself, outside any text."""
        known = _meaning(self._read(name), self._roles[label], set())
        return known.name if known else None

    def _read_any(self, name: str) -> Reading:
        """By the polymer table, else as a formula or by the dictionaries."""
        reading = self._read_polymer(name)
        for label in () if reading.usual else self._standard_labels:
            if standard := self.standard_names.of(label, name):
                formula = self.standard_names.formula(label, name)
                key = formula or spelling_key(name)
                return Reading(key, "", abbreviated=False, usual=(Polymer(standard),), is_formula=bool(formula))
        return reading

    def resolve(self, text: str, spans: Iterable[Span]) -> list[Material]:
        """The materials in order of first mention. Spans that are not materials are passed over."""
        mentions = sorted((span for span in spans if span.label in self._roles), key=_place)
        if not mentions:
            return []
        written = [self._read(text[mention.start : mention.end]) for mention in mentions]
        readings = self._with_definitions(text, mentions, written)
        by_key: dict[str, tuple[Reading, list[Span]]] = {}
        for mention, reading in zip(mentions, readings, strict=True):
            by_key.setdefault(reading.key, (reading, []))[1].append(mention)
        is_doubtful = any(reading.rare or len(reading.usual) > 1 for reading, _ in by_key.values())
        named = _named_without_abbreviation(written, readings) if is_doubtful else set()
        groups: dict[tuple[bool, str], tuple[list[Span], Reading, Polymer | None]] = {}
        unknown: dict[str, list[str]] = {}
        for key, (reading, spellings) in by_key.items():
            polymer = _meaning(reading, self._role(spellings), named)
            if not polymer and not reading.abbreviated:
                earlier = unknown.setdefault(reading.marks, [])
                if slips := misspellings(key, earlier[-NAMES_COMPARED:]):
                    key = slips[0]
                else:
                    earlier.append(key)
            identity = (True, polymer.name) if polymer and reading.stem is None else (False, key)
            groups.setdefault(identity, ([], reading, polymer))[0].extend(spellings)
        return [self._material(*group) for group in groups.values()]

    def _with_definitions(self, text: str, mentions: Sequence[Span], written: Sequence[Reading]) -> list[Reading]:
        """Each mention's reading; for an abbreviation that the text defines, that of its long form."""
        kinds = [self._kinds[mention.label] for mention in mentions]
        definitions = list(find_definitions(text, mentions, written, kinds, self._read))
        shorts: dict[str, set[str]] = {}
        for short, meaning, _ in definitions:
            shorts.setdefault(meaning.key, set()).add(short.key)
        readings, defined = list(written), dict[str, Reading]()
        for short, meaning, mention in definitions:
            if len(shorts[meaning.key]) > 1:  # "polyimide (PI-1)" and "polyimide (PI-2)" are two samples.
                meaning = _sample_of(meaning, short.key)
            defined.setdefault(short.key, meaning)
            if mention is not None:
                readings[mention] = meaning
        for position, reading in enumerate(readings if defined else ()):
            if reading.key in defined:
                readings[position] = defined[reading.key]
            elif reading.stem in defined:
                readings[position] = _sample_of(defined[reading.stem], reading.key)
        return readings

    def _role(self, mentions: Sequence[Span]) -> Role:
        if len(mentions) == 1 or len({mention.label for mention in mentions}) == 1:
            return self._roles[mentions[0].label]
        return Counter(self._roles[mention.label] for mention in mentions).most_common(1)[0][0]

    def _material(self, mentions: list[Span], reading: Reading, polymer: Polymer | None) -> Material:
        ordered, role = tuple(sorted(mentions, key=_place)), self._role(mentions)
        if polymer:
            elements = elements_of(polymer.name) if self.reads_formulae else frozenset()
            return Material(ordered, role, polymer.name, polymer.polymer_class, elements)
        return Material(ordered, role, None, reading.polymer_class if role in POLYMER_ROLES else None)


def _sample_of(meaning: Reading, key: str) -> Reading:
    return meaning._replace(key=key, marks=key, stem=meaning.key)


def _named_without_abbreviation(written: Sequence[Reading], readings: Sequence[Reading]) -> set[str]:
    """The polymers for which an undefined abbreviation may stand, since the text names them and has no other."""
    named, abbreviated = set[str](), set[str]()
    for as_written, reading in zip(written, readings, strict=True):
        if len(reading.usual) == 1:
            (abbreviated if as_written.abbreviated else named).add(reading.usual[0].name)
    return named - abbreviated


def _meaning(reading: Reading, role: Role, named: set[str]) -> Polymer | None:
    """None where the table and the text leave doubt: an abbreviation is never guessed."""
    if role not in POLYMER_ROLES and (reading.abbreviated or role is Role.MONOMER):
        return None
    if len(reading.usual) < 2 and not reading.rare:
        return reading.usual[0] if reading.usual else None
    rare = [one for one in reading.rare if one.name in named]
    if len(reading.usual) == 1:
        candidates = [*reading.usual, *rare]
    else:
        candidates = [one for one in reading.usual if one.name in named] + rare
    return candidates[0] if len(candidates) == 1 else None
