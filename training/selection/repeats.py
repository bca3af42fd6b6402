"""Keeping an abstract from being labelled twice, in any spelling."""

from collections.abc import Iterable

from training.duplicates import Fingerprint, NearDuplicates, fingerprint

INDEXED_TOGETHER = 32


class Repeats:
    def __init__(self, taken: Iterable[str]) -> None:
        self._indexes = [NearDuplicates(dict(enumerate(map(fingerprint, taken))))]
        self._latest: dict[int, Fingerprint] = {}

    def admit(self, text: str) -> bool:
        """False for a near-duplicate of a text that was taken or admitted."""
        found = fingerprint(text)
        if any(index.of(found) for index in self._indexes):
            return False
        if self._latest:
            self._indexes.pop()
        self._latest[len(self._latest)] = found
        self._indexes.append(NearDuplicates(self._latest))
        if len(self._latest) == INDEXED_TOGETHER:
            self._latest = {}
        return True
