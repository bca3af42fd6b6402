"""The terms that pre-annotation looks for: the dictionaries, the polymer table and the property table together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from guidelines.cells import yes_or_no
from guidelines.errors import UserError
from guidelines.files import read_table
from guidelines.loader import Guidelines
from guidelines.ontology import Ontology, Role
from guidelines.polymers import SEPARATOR, load_polymers
from guidelines.properties import Property, load_properties

DICTIONARIES_FOLDER = "dictionaries"
ADDED_DICTIONARIES_FOLDER = f"{DICTIONARIES_FOLDER}/added"
GROWN_DICTIONARY_FOLDER = f"{DICTIONARIES_FOLDER}/grown"
ANY_WORDS = "* "
PURE_NUMBER = "1"


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    label: str | None
    """None for a phrase that is never labelled and hides the terms inside it, as "silica gel" does "silica"."""
    used: bool = True
    """False switches the term off, whichever table or pattern would find it."""
    open_start: bool = False
    """Stands for longer names that end in it too, as "* strength" does for "peel strength"."""
    properties: tuple[Property, ...] = ()
    """The properties that it may name, whose units tell its values from other numbers."""
    standard_name: str = ""
    """What records and entities call it."""


def load_terms(guidelines: Guidelines) -> list[Term]:
    """Weakest first: where two are spelled alike, the later one stands."""
    return [*_polymer_terms(guidelines), *_property_terms(guidelines), *listed_terms(guidelines)]


def listed_terms(guidelines: Guidelines) -> list[Term]:
    """Those of the dictionaries alone."""
    folders = (DICTIONARIES_FOLDER, GROWN_DICTIONARY_FOLDER, ADDED_DICTIONARIES_FOLDER)
    paths = [path for folder in folders for path in sorted((guidelines.folder / folder).glob("*.csv"))]
    return [term for path in paths for term in read_terms(path, guidelines.ontology)]


def read_terms(path: Path, ontology: Ontology) -> Iterator[Term]:
    for line, row in read_table(path, ["term", "label"]):
        where, text = f"{path}, line {line}", row["term"].removeprefix(ANY_WORDS)
        if not any(map(str.isalnum, text)):
            raise UserError(f"{where}: the term has no letter or digit. Fill it in or delete the row.")
        label = ontology.resolve(row["label"])
        if row["label"] and label is None:
            raise UserError(f"{where}: there is no label {row['label']!r}. Use one of {', '.join(ontology.names)}.")
        units = [unit.strip() for unit in row.get("unit", "").split(SEPARATOR) if unit.strip()]
        properties = tuple(Property(text, unit="" if unit == PURE_NUMBER else unit) for unit in units)
        used = yes_or_no(row.get("use", ""), True, where)
        yield Term(text, label, used, text != row["term"], properties, row.get("standard_name", ""))


def _polymer_terms(guidelines: Guidelines) -> Iterable[Term]:
    table, ontology = load_polymers(guidelines), guidelines.ontology
    polymer = ontology.label_for(Role.POLYMER)
    family = ontology.label_for(Role.CLASS) or polymer
    for spelling, key in table.spellings.items():
        if label := family if any(table.polymers[name].family for name in table.usual[key]) else polymer:
            yield Term(spelling, label)


def _property_terms(guidelines: Guidelines) -> Iterable[Term]:
    label = guidelines.ontology.label_for(Role.PROPERTY)
    meanings: dict[str, list[Property]] = {}
    for row in load_properties(guidelines) if label else ():
        for spelling in (row.name, *row.synonyms, *row.symbols):
            meanings.setdefault(spelling, []).append(row)
    return [Term(spelling, label, properties=tuple(rows)) for spelling, rows in meanings.items()]
