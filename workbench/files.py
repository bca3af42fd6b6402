"""Writing files that others may be reading."""

import tempfile
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    """Readers see the old content or the new, never a part. Only the owner may read the file."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
        draft.write(text)
    Path(draft.name).replace(path)
