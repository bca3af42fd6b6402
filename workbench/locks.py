"""Locks between processes. The system releases them when their holder dies, so none goes stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from guidelines.errors import UserError

# Long enough to outlast another process that is only looking at the lock.
GLANCE_SECONDS = 0.5


@contextmanager
def hold(path: Path, refusal: str, wait: float = GLANCE_SECONDS) -> Iterator[None]:
    """A thread may take again a lock that it holds."""
    lock = FileLock(path, is_singleton=True)
    try:
        lock.acquire(timeout=wait)
    except Timeout:
        raise UserError(refusal) from None
    try:
        yield
    finally:
        lock.release()


def is_held(path: Path) -> bool:
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True
