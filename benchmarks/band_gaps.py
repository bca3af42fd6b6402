"""Scores band gaps beside ChemDataExtractor and BERT-PSIE: python -m benchmarks.band_gaps DATA

One rule for all three. A pair is an abstract, a compound and a value, and repeats count once. It is right if the
reference has the same compound in that abstract, with a value that holds all of the pair's numbers. Compounds are
compared by standard name or normal formula, else by their letters and digits. Units, signs and ± parts are ignored,
since the files often lack them.

The reference stops halfway through the abstracts, though the rest report band gaps too. Scored on all of them, a
system loses for every band gap that it finds in the second half, so both scores are printed. The reference also
leaves out most band gaps whose compound is named in another sentence, so records are scored with and without those.
"""

import argparse
import csv
import json
import re
from collections.abc import Iterable
from pathlib import Path

from benchmarks.records import extract
from extraction.standard_names import StandardNames
from guidelines.loader import Guidelines

Pair = tuple[int, str, frozenset[float]]
BASELINES = {"ChemDataExtractor": "chem_data_gap.csv", "BERT-PSIE": "bert_gap.csv"}
_UNCERTAINTY = re.compile(r"(?:pm|±|\+/?-)[\d.]+|(?<=\d)\(\d+\)")


def pairs_of(rows: Iterable[tuple[object, str, str]], names: StandardNames) -> set[Pair]:
    (label,) = Guidelines.starter("inorganic").ontology.formula_labels
    pairs = set()
    for abstract, compound, value in rows:
        standard = names.of(label, compound.strip()) or names.of(label, compound.replace(" ", "")) or compound
        numbers = re.findall(r"\d+(?:\.\d+)?", _UNCERTAINTY.sub("", value.replace(" ", "")))
        pairs.add((int(str(abstract)), re.sub(r"[^a-z\d]", "", standard.lower()), frozenset(map(float, numbers))))
    return pairs


def matches(pair: Pair, right: Pair) -> bool:
    return pair[:2] == right[:2] and bool(pair[2]) and pair[2] <= right[2]


def scores(pairs: set[Pair], reference: set[Pair]) -> str:
    precision = sum(any(matches(pair, right) for right in reference) for pair in pairs) / max(len(pairs), 1)
    recall = sum(any(matches(pair, right) for pair in pairs) for right in reference) / len(reference)
    f1 = 2 * precision * recall / (precision + recall or 1)
    return f"F1 {100 * f1:.1f}, precision {100 * precision:.1f}, recall {100 * recall:.1f}, {len(pairs)} pairs"


def report(name: str, pairs: set[Pair], reference: set[Pair]) -> None:
    last = max(abstract for abstract, _, _ in reference)
    print(name)
    print(f"  the {last + 1} abstracts with a reference: {scores({one for one in pairs if one[0] <= last}, reference)}")
    print(f"  all abstracts: {scores(pairs, reference)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, help="also score this model, trained on the inorganic labels")
    arguments = parser.parse_args()
    folder, names = arguments.data / "band-gaps", StandardNames(Guidelines.starter("inorganic"))

    def published(name: str) -> set[Pair]:
        with (folder / name).open(encoding="utf-8", newline="") as file:
            return pairs_of(((row["source"], row["compound"], row["Gap"]) for row in csv.DictReader(file)), names)

    reference = published("manual_gap.csv")
    for name, file in BASELINES.items():
        report(name, published(file), reference)
    given = json.loads((folder / "abstracts_gap.json").read_bytes())
    documents = [{"id": str(id), "text": text} for id, text in enumerate(given["abstracts"])]
    for tagger in ("dictionary", "model") if arguments.model else ("dictionary",):
        records = extract(folder, documents, tagger, arguments.model, ontology="inorganic")
        gaps = [one for one in records if one["property"] == "band gap" and one["material"]]
        within = [one for one in gaps if one["material"] in one["sentence"]]
        for scope, theirs in (("every record", gaps), ("records whose sentence names the material", within)):
            rows = (
                (one["document"], one["material_normalized"] or one["material"], one["value_text"]) for one in theirs
            )
            report(f"The workbench from {tagger}, {scope} (target: above both)", pairs_of(rows, names), reference)


if __name__ == "__main__":
    main()
