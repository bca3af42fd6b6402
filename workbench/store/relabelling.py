"""Which versions of a document a relabelling has outdated."""

from collections.abc import Iterable


def relabelled_since(relabelled: Iterable[tuple[int | None, int]]) -> int:
    """The key below which versions are outdated, given the round and key of each that was made in a relabelling.

    Labels made under older guidelines must not outvote, or be compared with, the ones that replace them.
    """
    _, key = max(relabelled, key=lambda version: (version[0], -version[1]), default=(None, 0))
    return key
