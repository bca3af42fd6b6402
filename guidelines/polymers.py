"""The polymer table: standard names, synonyms, classes and repeat units."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from guidelines.cells import yes_or_no
from guidelines.errors import UserError
from guidelines.files import read_table
from guidelines.loader import Guidelines
from guidelines.spelling import name_key

POLYMERS_FILE = "polymers.csv"
ADDED_POLYMERS_FOLDER = "polymers"
SEPARATOR = "|"
RARE_MARK = "?"


@dataclass(frozen=True, slots=True)
class Polymer:
    name: str
    polymer_class: str | None = None
    smiles: str | None = None
    """The repeat unit, with * at each end."""
    synonyms: tuple[str, ...] = ()
    rare_synonyms: tuple[str, ...] = ()
    """These mostly mean something else, so they count only in an abstract that also names this polymer."""
    family: bool = False
    endings: tuple[str, ...] = ()
    """A polymer that is not in the table has this one's class if its name ends in one of these."""


class PolymerTable:
    """Tables laid over one another: what a later one says of a name stands."""

    def __init__(self, tables: Iterable[Iterable[Polymer]]) -> None:
        self.polymers: dict[str, Polymer] = {}
        self.spellings: dict[str, str] = {}
        """Every name and usual synonym as written, with its key."""
        self.usual: dict[str, tuple[str, ...]] = {}
        """The standard names that a key stands for: more than one where it is ambiguous."""
        self.rare: dict[str, tuple[str, ...]] = {}
        self._standard_names: dict[str, str] = {}
        for table in tables:
            self._lay(table)

    def _lay(self, table: Iterable[Polymer]) -> None:
        meanings: dict[str, dict[str, None]] = {}
        for polymer in table:
            if earlier := self.polymers.get(self._standard_names.get(name_key(polymer.name), "")):
                polymer = _merged(earlier, polymer)
            self._standard_names[name_key(polymer.name)] = polymer.name
            self.polymers[polymer.name] = polymer
            for spelling in (polymer.name, *polymer.synonyms):
                key = self.spellings[spelling] = name_key(spelling)
                meanings.setdefault(key, {})[polymer.name] = None
            for key in map(name_key, polymer.rare_synonyms):
                self.rare[key] = tuple(dict.fromkeys((*self.rare.get(key, ()), polymer.name)))
        self.usual |= {key: tuple(names) for key, names in meanings.items()}

    def knows(self, name: str) -> bool:
        return (key := name_key(name)) in self.usual or key in self.rare

    def find(self, name: str) -> Polymer | None:
        """The polymer that a name or synonym stands for, unless it is unknown or ambiguous."""
        names = self.usual.get(name_key(name), ())
        return self.polymers[names[0]] if len(names) == 1 else None


def _merged(earlier: Polymer, later: Polymer) -> Polymer:
    """A second row for one standard name adds synonyms and fills or changes cells; its empty cells change nothing."""
    return replace(
        later,
        name=earlier.name,
        polymer_class=later.polymer_class or earlier.polymer_class,
        smiles=later.smiles or earlier.smiles,
        family=later.family or earlier.family,
        endings=earlier.endings + later.endings,
    )


def polymer_files(guidelines: Guidelines) -> list[Path]:
    """The folder's table, if it has one, and then those that the team added."""
    return [*guidelines.folder.glob(POLYMERS_FILE), *sorted(guidelines.folder.glob(f"{ADDED_POLYMERS_FOLDER}/*.csv"))]


def load_polymers(guidelines: Guidelines) -> PolymerTable:
    return PolymerTable(map(read_polymers, polymer_files(guidelines)))


def read_polymers(path: Path) -> Iterator[Polymer]:
    for line, row in read_table(path, ["name"]):
        if not name_key(row["name"]):
            raise UserError(f"{path}, line {line}: the polymer has no name. Fill it in or delete the row.")
        synonyms = _split(row.get("synonyms", ""))
        yield Polymer(
            name=row["name"],
            polymer_class=row.get("class") or None,
            smiles=row.get("smiles") or None,
            synonyms=tuple(synonym for synonym in synonyms if not synonym.endswith(RARE_MARK)),
            rare_synonyms=tuple(synonym[:-1] for synonym in synonyms if synonym.endswith(RARE_MARK)),
            family=yes_or_no(row.get("family", ""), False, f"{path}, line {line}"),
            endings=_split(row.get("endings", "")),
        )


def polymers_as_csv(polymers: Iterable[Polymer]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["name", "class", "smiles", "synonyms", "family"])
    for one in polymers:
        synonyms = SEPARATOR.join([*one.synonyms, *(synonym + RARE_MARK for synonym in one.rare_synonyms)])
        writer.writerow([one.name, one.polymer_class, one.smiles, synonyms, "yes" * one.family])
    return table.getvalue()


def _split(cell: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in cell.split(SEPARATOR) if name_key(part))
