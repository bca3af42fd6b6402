"""Corpora of real abstracts for the speed benchmarks."""

import gzip
import json
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

SMALL_SETS = ("arxiv-polymers", "biomaterials", "materials-misc")
_DIGITS = re.compile(r"(?<![\w{^-])[1-9]\d*(?![\d}])")


def _texts(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [row.get("abstract") or row["text"] for row in map(json.loads, lines)]


def polymer_abstracts(data: Path) -> list[str]:
    return [text for split in ("train", "dev") for text in _texts(data / "polymer-abstracts" / f"{split}.jsonl")]


def mixed_abstracts(data: Path) -> list[str]:
    """About 35,000, all different: PolymerAbstracts, the small unlabelled sets, then arXiv cond-mat at random."""
    physics = _texts(data / "unlabelled" / "arxiv-cond-mat.jsonl.gz")
    random.Random(0).shuffle(physics)
    small = (text for name in SMALL_SETS for text in _texts(data / "unlabelled" / f"{name}.jsonl"))
    return list(dict.fromkeys([*polymer_abstracts(data), *small, *physics]))


def varied(texts: Sequence[str], size: int) -> Iterator[str]:
    """The texts at random. Each has other numbers and a made-up sample name, so that caches meet new words."""
    chance = random.Random(0)
    for number in range(size):
        text = _DIGITS.sub(lambda found: str(int(found[0]) + chance.randrange(3)), chance.choice(texts))
        yield f"{text} The batch is called B{number:X}q."


def write_abstracts(path: Path, texts: Iterable[str], first: int = 0) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number, text in enumerate(texts, first):
            row = {"id": f"a{number}", "doi": f"10.5555/{number}", "year": 1995 + number * 7 % 31, "abstract": text}
            print(json.dumps(row), file=file)
    return path
