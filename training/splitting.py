"""Drawing validation and test documents, and keeping their near-duplicates out of training."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import ceil

from annotation.documents import LabelledDocument
from training.duplicates import NearDuplicates, fingerprint

TRAIN, DEV, TEST = "train", "dev", "test"

DEV_SHARE = 0.1
EARLY_DEV_SHARE, EARLY_DEV_DOCUMENTS = 0.2, 20
TEST_SHARE, TEST_FROM_DOCUMENTS = 0.05, 200


@dataclass(frozen=True)
class Split:
    documents: Mapping[int, LabelledDocument]
    sides: Mapping[int, str]
    leaks: Mapping[int, int]
    """Documents on no side, because they repeat a validation or test document, each with the one it repeats."""

    def on(self, side: str) -> dict[int, LabelledDocument]:
        return {key: document for key, document in self.documents.items() if self.sides.get(key) == side}


def split_documents(
    documents: Mapping[int, LabelledDocument], known: Mapping[int, str], drawable: Collection[int]
) -> Split:
    """Keep the known sides, draw a share of the new documents for validation and test, and train on the rest.

    Only `drawable` documents are drawn. The draw goes by a hash of the text, so that it is the same every time.
    """
    prints = {key: fingerprint(document.text) for key, document in documents.items()}
    index = NearDuplicates(prints)
    twins = {key: index.of(found) - {key} for key, found in prints.items()}
    sides = {key: known[key] for key in documents if key in known}
    places = _open_places(len(documents), Counter(sides.values()))
    for key in sorted(documents.keys() - sides.keys(), key=lambda key: (prints[key].whole, key)):
        if places and key in drawable and twins[key].isdisjoint(sides):
            sides[key] = places.pop(0)
    sides = dict.fromkeys(documents, TRAIN) | sides
    # Validation picks the epoch and the model, so test documents are kept out of it as well.
    guarded = {TRAIN: (DEV, TEST), DEV: (TEST,), TEST: ()}
    leaks = {key: twin for key in documents for twin in sorted(twins[key]) if sides[twin] in guarded[sides[key]]}
    return Split(documents, {key: side for key, side in sides.items() if key not in leaks}, leaks)


def _open_places(labelled: int, taken: Counter[str]) -> list[str]:
    wanted = {
        DEV: max(DEV_SHARE * labelled, min(EARLY_DEV_SHARE * labelled, EARLY_DEV_DOCUMENTS)),
        TEST: TEST_SHARE * labelled if labelled >= TEST_FROM_DOCUMENTS else 0,
    }
    new = labelled - taken.total()
    # A side that is behind takes only its share of the new documents, or a round could teach the model nothing.
    return [
        side
        for side, size in wanted.items()
        for _ in range(min(round(size) - taken[side], ceil(new * size / max(labelled, 1))))
    ]
