"""What the polymer table makes of one name, taken by itself."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from extraction.materials.variants import locants, misspellings
from guidelines.polymers import Polymer, PolymerTable
from guidelines.spelling import is_abbreviation, name_key

LONGEST_NAME = 400

# Words that say nothing of which sample is meant.
_FORM = re.compile(
    r"^(?:(?:neat|pure|pristine|bare|plain|virgin|unmodified|unfilled|commercial|bulk)\s+)+|"
    r"(?:\s(?:thin|hollow))?\s(?:(?:nano|micro)?(?:film|membrane|fiber|fibre|particle|sphere)|resin|matrix|powder|"
    r"sheet|sample|chain|(?:homo|co)?polymer)s?$",
    re.IGNORECASE,
)
# Words and numbers that single out a sample but leave its chemistry alone.
_GRADE = re.compile(
    r"^(?:recycled|waste|electrospun|(?:micro|meso|macro|nano)?porous|linear|branched|amorphous|(?:semi-?)?crystalline|"
    r"(?:iso|syndio|a)tactic|regioregular|oriented|expanded|bio-?based|biodegradable|conducti(?:ng|ve)|"
    r"(?:ultra)?[- ]?(?:high|low)[- ]molecular[- ](?:weight|mass))\s+",
    re.IGNORECASE,
)
_GRADE_NUMBER = re.compile(r"(?<=[^\W\d]|[)®™])[- ]?(?:_\{)?[A-Z]{0,2}?-?\d{3,}[A-Za-z]{0,2}\}?$")
_COPOLYMER = re.compile(r"[/:@]|-(?:co|b|g|r|alt|ran|stat|block|graft)-|poly.*poly", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Reading:
    key: str
    """Equal for spellings of one name."""
    locants: str
    abbreviated: bool
    usual: tuple[Polymer, ...] = ()
    """What the name stands for: several where it is ambiguous."""
    rare: tuple[Polymer, ...] = ()
    graded: bool = False
    """Names one grade of the polymer, such as Nafion 117, which is not the same sample as another."""
    polymer_class: str | None = None
    """Told from the ending of a name that the table lacks."""


class NameReader:
    def __init__(self, table: PolymerTable) -> None:
        self._table = table
        self._keys_by_locants: dict[str, list[str]] = defaultdict(list)
        self._keys_by_capitals: dict[str, set[str]] = defaultdict(set)
        for spelling, key in table.spellings.items():
            if not is_abbreviation(spelling):
                self._keys_by_locants[locants(spelling)].append(key)
            elif len(key) > 3:
                self._keys_by_capitals[key.upper()].add(key)
        endings = [(name_key(end), one.polymer_class) for one in table.polymers.values() for end in one.endings]
        self._endings = sorted(endings, key=lambda ending: -len(ending[0]))
        self.read = lru_cache(maxsize=50_000)(self._read)

    def _read(self, written: str) -> Reading:
        if len(written) > LONGEST_NAME:
            return Reading(written, "", abbreviated=False)
        name = written if self._table.find(written) else _FORM.sub("", written) or written
        key, abbreviated = name_key(name), is_abbreviation(name)
        if abbreviated and key not in self._table.usual and re.search(r"[A-Z]s$", key):
            key = key[:-1]
        usual, graded = self._meanings(name, key), False
        if not usual and (plain := _GRADE_NUMBER.sub("", _GRADE.sub("", name))) != name:
            usual = self._meanings(plain, name_key(plain))
            graded, abbreviated = bool(usual), is_abbreviation(plain)
        rare = tuple(self._table.polymers[standard] for standard in self._table.rare.get(key, ()))
        polymer_class = None if usual else self._class_by_ending(name, key)
        return Reading(key or written, locants(name), abbreviated, usual, rare, graded, polymer_class)

    def _meanings(self, name: str, key: str) -> tuple[Polymer, ...]:
        if key in self._table.usual:
            keys = [key]
        elif is_abbreviation(name):
            # PVdF is PVDF and a name may be set in capitals, but a small first letter is a modifier: sPEEK, rPET.
            keys = [] if key[:1].islower() else sorted(self._keys_by_capitals.get(key.upper(), ()))
            keys = keys or [key for key in [name_key(name.lower())] if len(key) > 5 and key in self._table.usual]
        else:
            keys = misspellings(key, self._keys_by_locants.get(locants(name), ()))
        standards = dict.fromkeys(standard for key in keys for standard in self._table.usual[key])
        return tuple(self._table.polymers[standard] for standard in standards)

    def _class_by_ending(self, name: str, key: str) -> str | None:
        if "poly" not in key or _COPOLYMER.search(name):
            return None
        return next((polymer_class for ending, polymer_class in self._endings if key.endswith(ending)), None)
