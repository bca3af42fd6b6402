"""The things that an abstract names, each under an identity that all its spellings share."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from annotation.abbreviations import is_short_form
from annotation.documents import Span
from extraction.materials import MaterialResolver
from extraction.materials.resolver import MATERIAL_ROLES
from extraction.mentions import trimmed
from extraction.properties import PropertyIndex
from guidelines.loader import Guidelines
from guidelines.ontology import Role
from guidelines.spelling import spelling_key

LONGEST_NAME = 200


class Entity(NamedTuple):
    """One spelling of one thing, with the place of its first mention."""

    label: str
    identity: str
    spelling: str
    start: int
    end: int


class _Name(NamedTuple):
    identity: str
    standard: str | None = None
    """Shown in place of the written form. A formula has none."""
    is_formula: bool = False


class EntityNamer:
    def __init__(
        self, guidelines: Guidelines, resolver: MaterialResolver | None = None, index: PropertyIndex | None = None
    ) -> None:
        self._roles = {label: guidelines.ontology.roles[label] for label in guidelines.ontology.entity_labels}
        self._resolver = resolver or MaterialResolver(guidelines)
        self._index = index or PropertyIndex(guidelines)
        self._name = lru_cache(maxsize=100_000)(self._read)

    def identity(self, label: str, spelling: str) -> str:
        return self._name(label, spelling).identity

    def standard(self, label: str, spelling: str) -> str | None:
        """What records call it, if a table or its formula says so."""
        name = self._name(label, spelling)
        return name.identity if name.is_formula else name.standard

    def entities(self, text: str, spans: Sequence[Span]) -> list[Entity]:
        """An abbreviation that the text defines is a spelling of its long form."""
        mentions = []
        for span in spans:
            if span.label in self._roles:
                start, end = trimmed(text, span)
                if 0 < end - start <= LONGEST_NAME:
                    mentions.append((span.label, " ".join(text[start:end].split()), start, end))
        defined = dict(self._definitions(text, mentions))
        found: dict[tuple[str, str, str], Entity] = {}
        for label, written, start, end in mentions:
            name = self._name(label, written)
            name = defined.get((label, name.identity), name) if defined and is_short_form(written) else name
            for spelling in (name.standard, written):
                if spelling and (key := (label, name.identity, spelling)) not in found:
                    found[key] = Entity(*key, start, end)
        return list(found.values())

    def _definitions(
        self, text: str, mentions: Sequence[tuple[str, str, int, int]]
    ) -> Iterator[tuple[tuple[str, str], _Name]]:
        for (label, long, _, before), (other, short, start, end) in pairwise(mentions):
            if start - before > 2 or label != other or text[before:start] not in (" (", "("):
                continue
            is_abbreviation = len(short) < len(long) and is_short_form(short) and short[0].lower() in long.lower()
            if is_abbreviation and text.startswith(")", end) and not (own := self._name(label, short)).is_formula:
                yield (label, own.identity), self._name(label, long)

    def _read(self, label: str, written: str) -> _Name:
        if formula := self._resolver.standard_names.formula(label, written):
            return _Name(formula, is_formula=True)
        standard, role = self._resolver.standard_names.of(label, written), self._roles.get(label)
        if not standard and role in MATERIAL_ROLES:
            standard = self._resolver.standard_name(label, written)
        elif not standard and role is Role.PROPERTY:
            meaning = self._index.meaning(written)
            if len(meaning.entries) == 1 and not meaning.is_doubtful:
                standard = meaning.entries[0].property.name
        return _Name(spelling_key(standard or written), standard)
