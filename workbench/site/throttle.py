"""Slowing down the guessing of passwords."""

import math
import threading
import time
from collections.abc import Hashable, Mapping

WINDOW_SECONDS = 60


class Throttle:
    """Counts the last minute's failed tries under several keys. A refused try is not counted, so no wait grows."""

    def __init__(self) -> None:
        self._tries: dict[Hashable, list[float]] = {}
        self._lock = threading.Lock()

    def attempt(self, limits: Mapping[Hashable, int]) -> int:
        """The seconds to wait, or 0. A try counts as failed from now, so that many at once gain nothing."""
        with self._lock:
            now = time.monotonic()
            since = now - WINDOW_SECONDS
            recent = {key: [moment for moment in moments if moment > since] for key, moments in self._tries.items()}
            self._tries = {key: moments for key, moments in recent.items() if moments}
            if oldest := [recent[key][0] for key, limit in limits.items() if len(recent.get(key, ())) >= limit]:
                return math.ceil(max(oldest) - since)
            for key in limits:
                self._tries.setdefault(key, []).append(now)
            return 0

    def succeeded(self, limits: Mapping[Hashable, int]) -> None:
        with self._lock:
            for key in limits:
                del self._tries.get(key, [])[-1:]
