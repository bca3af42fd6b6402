"""Scores abbreviation pairs on the Ab3P corpus: python -m benchmarks.abbreviations DATA [--misses]"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from annotation.abbreviations import find_abbreviations


def read_corpus(path: Path) -> Iterator[tuple[list[str], Counter[tuple[str, str]]]]:
    """Each record's lines of text, and its pairs. Pairs that the labellers commented out do not count."""
    for record in re.split(r"\n\n(?=\d+\n)", path.read_text("latin-1").strip()):
        lines = [line for line in record.strip("\n").split("\n")[1:] if not line.startswith("//")]
        pairs = [line.strip().lower().split("|") for line in lines if line.startswith(" ") and "|" in line]
        yield [line for line in lines if "|" not in line], Counter((pair[0].strip(), pair[1].strip()) for pair in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="print the faults in the first half")
    arguments = parser.parse_args()
    records = list(read_corpus(arguments.data / "abbreviations" / "MED1250_labeled"))
    half = len(records) // 2
    for name, part in (("first half", records[:half]), ("second half", records[half:]), ("all", records)):
        right = found_in_all = wanted_in_all = 0
        for texts, wanted in part:
            found = Counter((one.short.lower(), one.long.lower()) for text in texts for one in find_abbreviations(text))
            right += (found & wanted).total()
            found_in_all += found.total()
            wanted_in_all += wanted.total()
            if arguments.misses and name == "first half" and found != wanted:
                print("wrong:", *(found - wanted), "missed:", *(wanted - found))
        print(
            f"{name}: {len(part)} records, {wanted_in_all} pairs, precision {100 * right / found_in_all:.1f}, "
            f"recall {100 * right / wanted_in_all:.1f}, F1 {200 * right / (found_in_all + wanted_in_all):.1f}"
        )


if __name__ == "__main__":
    main()
