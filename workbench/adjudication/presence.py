"""Which document each curator has open, so that two of them are not led to the same one."""

import time

MINUTES_REMEMBERED = 15


class Presence:
    """Only advice, kept in memory: what guards people's work is the stamp that each save must match."""

    def __init__(self) -> None:
        self._last_opened: dict[str, tuple[int, float]] = {}

    def enter(self, curator: str, document: int) -> None:
        self._last_opened[curator] = document, time.monotonic()

    def others(self, curator: str) -> dict[int, str]:
        since = time.monotonic() - 60 * MINUTES_REMEMBERED
        return {key: name for name, (key, at) in self._last_opened.copy().items() if name != curator and at > since}
