"""Labelled documents as a table of passages to learn from."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from datasets import Dataset

from annotation.documents import LabelledDocument
from annotation.tokens import OUTSIDE, Token, bio_tags, tokens_touched, word_tokens
from guidelines.errors import UserError
from training.batches import Integers, Passage, padded, passages
from training.crf import UNKNOWN, tag_names
from training.cues import CUES, DICTIONARY_CUE, CueReader

BATCHES_SORTED_TOGETHER = 12
SUGGESTIONS_HIDDEN = 0.25


def check_examples(documents: Sequence[LabelledDocument], labels: Sequence[str]) -> None:
    if not any(document.spans for document in documents):
        raise UserError("The training documents hold no labelled spans. Label some abstracts, or import labels.")
    for document in documents:
        if strange := sorted({span.label for span in document.spans} - set(labels)):
            raise UserError(
                f"Document {document.id} is labelled with {', '.join(strange)}, which the ontology lacks. "
                "Add the label to the ontology, or relabel the document."
            )


def known_tags(document: LabelledDocument, tokens: Sequence[Token], labels: Sequence[str]) -> list[int]:
    numbers = {name: number for number, name in enumerate(tag_names(labels))}
    names = bio_tags(tokens, document.spans)
    tags = [numbers[name] for name in names]
    for start, end in document.disputed:
        for position in tokens_touched(tokens, start, end):
            if names[position] == OUTSIDE:
                tags[position] = UNKNOWN
    return tags


def example_table(documents: Sequence[LabelledDocument], labels: Sequence[str], read_cues: CueReader) -> Dataset:
    """One row for each passage: its words, cues, tags and length."""
    rows: list[dict[str, Any]] = []
    for document in documents:
        tokens = word_tokens(document.text)
        tags = known_tags(document, tokens, labels)
        for window, passage in passages(document.text, tokens, read_cues):
            theirs = tags[window.read]
            # The tail of an entity that the window cuts is not a whole entity.
            for position, tag in enumerate(theirs):
                if tag <= 0 or tag % 2:
                    break
                theirs[position] = UNKNOWN
            rows.append(
                {"words": passage["words"], "cues": passage["cues"].ravel(), "tags": theirs, "length": len(theirs)}
            )
    return Dataset.from_list(rows)


def _thinned(cues: Integers, random: np.random.Generator) -> Integers:
    """Hide some of the dictionaries' suggestions: they cover the texts they were built from better than new ones."""
    suggestions = np.cumsum(cues[:, DICTIONARY_CUE] % 3 == 1)
    cues[random.random(suggestions[-1] + 1)[suggestions] < SUGGESTIONS_HIDDEN, DICTIONARY_CUE] = 0
    return cues


def shuffled_batches(
    table: Dataset, size: int, random: np.random.Generator
) -> Iterator[tuple[list[Passage], Integers]]:
    """Passages and their tags, in random batches of like length, which waste little on padding."""
    lengths = table["length"][:]
    order = random.permutation(len(table)).tolist()
    pool = size * BATCHES_SORTED_TOGETHER
    order = [
        row
        for start in range(0, len(order), pool)
        for row in sorted(order[start : start + pool], key=lengths.__getitem__)
    ]
    for start in random.permutation(range(0, len(order), size)):
        rows = table[order[start : start + size]]
        yield (
            [
                Passage(words=words, cues=_thinned(np.array(cues).reshape(-1, CUES), random))
                for words, cues in zip(rows["words"], rows["cues"], strict=True)
            ],
            padded(rows["tags"], UNKNOWN),
        )
