"""Recognising one abstract in two spellings: spaced or rejoined, with or without markup, title or copyright line."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Generic, TypeVar
from zlib import crc32

Key = TypeVar("Key", bound=Hashable)

PHRASE_WORDS = 4
SHARE_OF_SHORTER = 0.6
# Two short texts share a stock phrase or two by chance, so they must be nearly the same from end to end.
LONG_OVERLAP_PHRASES = 20
SHARE_OF_LONGER = 0.8

_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")


@dataclass(frozen=True)
class Fingerprint:
    """Enough to recognise a text by, without holding the text."""

    whole: str
    phrases: frozenset[int]


def fingerprint(text: str) -> Fingerprint:
    words = _WORD_OR_NUMBER.findall(unicodedata.normalize("NFKC", text).casefold())
    phrases = zip(*(words[offset:] for offset in range(PHRASE_WORDS)), strict=False)
    return Fingerprint(
        blake2b("".join(words).encode(), digest_size=8).hexdigest(),
        frozenset(crc32(" ".join(phrase).encode()) for phrase in phrases),
    )


class NearDuplicates(Generic[Key]):
    """An index of texts. A look-up costs about as much as reading the text looked up."""

    def __init__(self, fingerprints: Mapping[Key, Fingerprint]) -> None:
        self._sizes = {key: len(found.phrases) for key, found in fingerprints.items()}
        self._by_part: dict[str | int, list[Key]] = defaultdict(list)
        for key, found in fingerprints.items():
            self._by_part[found.whole].append(key)
            for phrase in found.phrases:
                self._by_part[phrase].append(key)

    def of(self, text: Fingerprint) -> set[Key]:
        shared = Counter(key for phrase in text.phrases for key in self._by_part.get(phrase, ()))
        alike = {key for key, count in shared.items() if _is_enough(count, len(text.phrases), self._sizes[key])}
        return alike.union(self._by_part.get(text.whole, ()))


def _is_enough(shared: int, *sizes: int) -> bool:
    return shared >= max(SHARE_OF_SHORTER * min(sizes), min(LONG_OVERLAP_PHRASES, SHARE_OF_LONGER * max(sizes)))


def save_fingerprints(path: Path, texts: Iterable[str], inherited: Path | None = None) -> None:
    """With those in the file `inherited`, if there is one."""
    rows = dict(json.loads(inherited.read_text("utf-8"))) if inherited and inherited.is_file() else {}
    rows |= {found.whole: sorted(found.phrases) for found in map(fingerprint, texts)}
    path.write_text(json.dumps(list(rows.items())), "utf-8")


def load_fingerprints(path: Path) -> NearDuplicates[int]:
    rows = json.loads(path.read_text("utf-8"))
    return NearDuplicates({row: Fingerprint(whole, frozenset(phrases)) for row, (whole, phrases) in enumerate(rows)})
