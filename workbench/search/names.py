"""What the names that people type stand for."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from annotation.formulae import normal_formula
from extraction.properties import PropertyIndex, name_key
from guidelines.loader import Guidelines
from guidelines.polymers import Polymer, load_polymers, polymer_files
from guidelines.properties import PROPERTIES_FILE, Property, load_properties
from guidelines.spelling import name_key as material_key
from workbench.store.record_index import letters_of

_AMERICAN = {"isation": "ization", "isab": "izab", "ised": "ized", "sulph": "sulf", "ageing": "aging"}
_AMERICAN |= {"vapour": "vapor", "colour": "color", "behaviour": "behavior", "fibre": "fiber", "metre": "meter"}
_BRITISH = re.compile("|".join(_AMERICAN))


class Tables:
    """The polymer and property tables of a team's guidelines."""

    def __init__(self, guidelines: Guidelines) -> None:
        self.properties = {row.name: row for row in load_properties(guidelines)}
        self.polymers = load_polymers(guidelines)
        self._index = PropertyIndex(guidelines)
        self._by_key: dict[str, list[Property]] = {}
        for row in self.properties.values():
            for key in {property_key(name) for name in (row.name, *row.synonyms)}:
                self._by_key.setdefault(key, []).append(row)
        self._by_letters: dict[str, tuple[str, ...]] = {}
        for spelling, key in self.polymers.spellings.items():
            letters = letters_of(spelling)
            self._by_letters[letters] = (*self._by_letters.get(letters, ()), *self.polymers.usual[key])

    def properties_named(self, typed: str) -> list[Property]:
        """A standard name stands for that property alone, and any other for all that share it."""
        if sharing := self._by_key.get(property_key(typed)):
            return [row for row in sharing if property_key(row.name) == property_key(typed)] or sharing
        for spelling in (typed, typed.capitalize()):
            if (meaning := self._index.meaning(spelling)).is_symbol and meaning.entries:
                return [entry.property for entry in meaning.entries]
        return []

    def polymers_named(self, typed: str) -> list[Polymer]:
        names = self.polymers.usual.get(material_key(typed), ())
        if not names and ignores_case(typed):
            names = self._by_letters.get(letters_of(typed), ())
        return [self.polymers.polymers[name] for name in dict.fromkeys(names)]


def tables_of(guidelines: Guidelines) -> Tables:
    files = [*guidelines.folder.glob(PROPERTIES_FILE), *polymer_files(guidelines)]
    return _tables(guidelines.folder, tuple(path.read_bytes() for path in files))


@lru_cache(maxsize=1)
def _tables(folder: Path, _contents: tuple[bytes, ...]) -> Tables:
    return Tables(Guidelines(folder))


def ignores_case(typed: str) -> bool:
    """Whoever types "pmma" means PMMA, but Co is not CO."""
    return typed.islower()


def formula_names(guidelines: Guidelines, typed: str) -> list[str]:
    formula = normal_formula(typed) if guidelines.ontology.formula_labels else None
    return [formula] if formula else []


@lru_cache(maxsize=2**17)
def property_key(name: str) -> str:
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], name_key(name))


def spelled_alike(names: Iterable[str], typed: Iterable[str]) -> list[str]:
    keys = {property_key(name) for name in typed}
    return [name for name in names if property_key(name) in keys]
