"""A name taken apart once, so that comparing it with many others is quick."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from snowballstemmer.english_stemmer import EnglishStemmer

from guidelines.spelling import is_abbreviation, name_key

# The syllables that systematic names are built from. Two names that differ in one are mostly two compounds.
_ROOTS = """meth eth prop but pent hex hept oct non dec undec dodec tetradec hexadec octadec laur stear cetyl amyl
    vinyl vinylidene vinylene allyl acryl styr phen benz naphth tolu xyl cyclo aryl alkyl acet form lact glycol glycer
    glycid capro valer butyr succin glutar adip sebac oxal male fumar phthal terephthal isophthal carbon carbox
    fluor chlor brom iod sulf phosph nitr cyan sil bor oxy oxid hydr amin amid imid imin anil azo thio fur pyrid
    pyrrol imidazol oxazol carbazol ether ester keton ureth urea acid alcohol anhydrid dien
    mono di tri tetra iso sodium potassium lithium calcium ammonium ate ite ane one"""
_ROOT = re.compile("|".join(sorted(_ROOTS.split(), key=len, reverse=True)))
_INITIAL = re.compile(rf"poly|(?!ate|ite|ane|one)(?:{_ROOT.pattern})|\b[a-z]")
_ALKENE = re.compile(r"(eth|prop|but|pent|hex)ylen")
_SCRIPT_MARKS = re.compile(r"[_^]\{|\}")
_OWN_ABBREVIATION = re.compile(r"(?<=[a-z)]{4})(?<!poly) ?\(([A-Z][\w-]{1,9})\)\Z")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"\d+")
_LOCANT = re.compile(r"(?<![^\W\d_])(?:[^\W\d_]|sec|tert|cis|trans|ortho|meta|para|dl)(?=[-‐,'′])")
_JOINT = re.compile(r"[/:@+]|\b(?:co|b|g|alt|block|graft)\b|copoly|(?<=.)poly(?!mer)")
_BEFORE_POLY = re.compile(r"(?<!co)poly(?!mer)")


class Spelling(NamedTuple):
    text: str
    key: str
    """Letters and digits in lower case, without a plural or an abbreviation in brackets at the end."""
    core: str
    """The letters of the key from "poly" on, if it has that."""
    words: tuple[str, ...]
    stems: frozenset[str]
    letters: str
    """Those of the key in alphabetical order."""
    roots: frozenset[tuple[str, int]]
    """Each with the number of its occurrence, so that sets count repeats."""
    rest: str
    """The core without its roots."""
    numbers: str
    locants: str
    joints: int
    initials: str
    """Of its words and roots."""
    abbreviated: bool
    abbreviation: str
    """Its capitals if it is an abbreviation, else the key of one that it brings in brackets."""


def spell(name: str) -> Spelling:
    text = _SCRIPT_MARKS.sub("", name)
    own = _OWN_ABBREVIATION.search(text)
    bare = text[: own.start()] if own else text
    abbreviated, lowered = is_abbreviation(bare), bare.lower()
    key = _ALKENE.sub(r"\1en", name_key(bare).lower()) or lowered
    words = tuple(_WORD.findall(lowered))
    letters = "".join(filter(str.isalpha, key))
    core = letters[poly.end() :] if (poly := _BEFORE_POLY.search(letters)) else letters
    roots = Counter([] if abbreviated else _ROOT.findall(core))
    capitals = "".join(filter(str.isupper, bare)).lower() if abbreviated else ""
    return Spelling(
        text=text,
        key=key,
        core=core,
        words=words,
        stems=frozenset(map(_stem, words)),
        letters="".join(sorted(key)),
        roots=frozenset((root, number) for root, count in roots.items() for number in range(count)),
        rest=_ROOT.sub("", core),
        numbers=",".join(_NUMBER.findall(bare)),
        locants="".join(_LOCANT.findall(lowered)),
        joints=len(_JOINT.findall(lowered)),
        initials="".join(part[0] for part in _INITIAL.findall(" ".join(word for word in words if len(word) > 1))),
        abbreviated=abbreviated,
        abbreviation=own[1].lower() if own else capitals,
    )


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    return str(EnglishStemmer().stemWord(word))
