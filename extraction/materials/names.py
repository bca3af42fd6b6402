"""What the polymer table makes of one name, taken by itself."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from extraction.materials.variants import marks, misspellings
from guidelines.polymers import Polymer, PolymerTable
from guidelines.spelling import is_abbreviation, name_key

LONGEST_NAME = 300

# Words that say nothing of which sample is meant.
_NEAT = re.compile(r"(?:(?:neat|pure|pristine|bare|plain|virgin|unmodified|unfilled|commercial|bulk)\s+)+", re.I)
_FORM = re.compile(
    r"\s(?:(?:thin|hollow)\s)?(?:(?:nano|micro)?(?:film|membrane|fiber|fibre|particle|sphere)|resin|matrix|powder|"
    r"sheet|sample|chain|(?:homo)?polymer)s?\Z"
)
# Words and numbers that single out a sample but leave its chemistry alone.
_GRADE = re.compile(
    r"(?:(?:recycled|waste|electrospun|(?:micro|meso|macro|nano)?porous|linear|branched|amorphous|oriented|expanded|"
    r"(?:semi-?)?crystalline|(?:iso|syndio|a)tactic|regioregular|bio-?based|biodegradable|conducti(?:ng|ve)|"
    r"(?:ultra[- ]?)?(?:high|low)[- ]molecular[- ](?:weight|mass))\s+)+",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(.*?[^\W\d_][)®™]?)[- ]?(?:_\{)?(\d[\d.,]*)[A-Za-z]{0,2}\}?")
_ENDS_IN_POLYMER = re.compile(r"poly(?: ?[(\[{].*[)\]}]s?|\S*|\w*yl \w+)\Z", re.IGNORECASE)
_SEVERAL_POLYMERS = re.compile(r"[/:@+]|-(?:co|b|g|r|alt|ran|stat|block|graft)-|poly.*poly", re.IGNORECASE)


class Reading(NamedTuple):
    key: str
    """Equal for spellings of one name."""
    marks: str
    abbreviated: bool
    usual: tuple[Polymer, ...] = ()
    """What the name stands for: several where it is ambiguous."""
    rare: tuple[Polymer, ...] = ()
    stem: str | None = None
    """For a grade or sample such as Nafion 117 or PI-2, the key of what it is one of."""
    polymer_class: str | None = None
    """Told from the ending of a name that the table lacks."""
    is_formula: bool = False


class NameReader:
    def __init__(self, table: PolymerTable) -> None:
        self._table = table
        self._keys_near: dict[tuple[str, int, str], list[str]] = defaultdict(list)
        self._keys_by_capitals: dict[str, set[str]] = defaultdict(set)
        for spelling, key in table.spellings.items():
            if not is_abbreviation(spelling):
                for length in range(len(key) - 1, len(key) + 2):
                    self._keys_near[marks(spelling), length, key[:1]].append(key)
            elif len(key) > 3 and not key[0].islower():
                self._keys_by_capitals[key.upper()].add(key)
        classes = {name_key(end): one.polymer_class for one in table.polymers.values() for end in one.endings}
        self._classes_by_ending = classes
        self._endings = tuple(sorted(classes, key=len, reverse=True))
        self.read = lru_cache(maxsize=50_000)(self._read)

    def _read(self, name: str) -> Reading:
        if len(name) > LONGEST_NAME:
            return Reading(name, "", abbreviated=True)
        key = name_key(name)
        is_phrase = len(name.split(maxsplit=1)) > 1
        if is_phrase and key not in self._table.usual:
            if (bare := _without(_NEAT, name)) not in (name, ""):
                return self.read(bare)
            # A PLA fibre is PLA, but carbon fibre and carbon particles are two fillers.
            if form := _FORM.search(name, 1):
                formless = self.read(name[: form.start()])
                if formless.usual or formless.abbreviated or "poly" in formless.key:
                    return formless
        abbreviated = is_abbreviation(name)
        if abbreviated and key not in self._table.usual and key.endswith("s") and key[-2:-1].isupper():
            key = key[:-1]
        fixed = "" if abbreviated else marks(name)
        usual = self._polymers(self._known_keys(name, key, abbreviated, fixed), self._table.usual)
        if usual or key in self._table.rare:
            return Reading(key, fixed, abbreviated, usual, self._polymers([key], self._table.rare))
        if is_phrase and (plain := _without(_GRADE, name)) not in (name, ""):
            stem = self.read(plain)
            return stem._replace(key=key, marks=fixed, stem=stem.stem or stem.key)
        if not name[-4:].isalpha() and (numbered := _NUMBERED.fullmatch(name)):
            # PEG 400 is a grade of PEG, but PEG-2 may be anything unless the abstract says what PEG is.
            stem = self.read(numbered[1])
            return Reading(key, fixed, stem.abbreviated, stem.usual if len(numbered[2]) > 2 else (), stem=stem.key)
        return Reading(key or name, fixed, abbreviated, polymer_class=self._class_by_ending(name, key))

    def _known_keys(self, name: str, key: str, abbreviated: bool, fixed: str) -> list[str]:
        if key in self._table.usual:
            return [key]
        if not abbreviated:
            return misspellings(key, self._keys_near.get((fixed, len(key), key[:1]), ()))
        if name.isupper() and len(key) > 5 and (lowered := name_key(name.lower())) in self._table.usual:
            return [lowered]
        # PVdF is PVDF, but a small first letter is a modifier, as in rPET, and a small last one a plural.
        return [] if key[:1].islower() else sorted(self._keys_by_capitals.get(key.upper(), ()))

    def _polymers(self, keys: list[str], meanings: dict[str, tuple[str, ...]]) -> tuple[Polymer, ...]:
        if not keys:
            return ()
        names = {name: None for key in keys for name in meanings.get(key, ())}
        return tuple(map(self._table.polymers.__getitem__, names))

    def _class_by_ending(self, name: str, key: str) -> str | None:
        if not key.endswith(self._endings) or not _ENDS_IN_POLYMER.search(name) or _SEVERAL_POLYMERS.search(name):
            return None
        return self._classes_by_ending[next(filter(key.endswith, self._endings))]


def _without(prefix: re.Pattern[str], name: str) -> str:
    match = prefix.match(name)
    return name[match.end() :] if match else name
