"""Labelled documents as a table of passages to learn from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from datasets import Dataset

from annotation.documents import LabelledDocument
from annotation.tokens import OUTSIDE, Token, bio_tags, tokens_touched, word_tokens
from guidelines.errors import UserError
from training.batches import passages
from training.crf import UNKNOWN, tag_names

BATCHES_SORTED_TOGETHER = 12


def known_tags(document: LabelledDocument, tokens: Sequence[Token], labels: Sequence[str]) -> list[int]:
    if strange := sorted({span.label for span in document.spans} - set(labels)):
        raise UserError(
            f"Document {document.id} is labelled with {', '.join(strange)}, which the ontology lacks. "
            "Add the label to the ontology, or relabel the document."
        )
    numbers = {name: number for number, name in enumerate(tag_names(labels))}
    names = bio_tags(tokens, document.spans)
    tags = [numbers[name] for name in names]
    for start, end in document.disputed:
        for position in tokens_touched(tokens, start, end):
            if names[position] == OUTSIDE:
                tags[position] = UNKNOWN
    return tags


def example_table(documents: Sequence[LabelledDocument], labels: Sequence[str]) -> Dataset:
    """One row for each passage: its words, cues, tags and length."""
    rows: list[dict[str, Any]] = []
    for document in documents:
        tokens = word_tokens(document.text)
        tags = known_tags(document, tokens, labels)
        for window, passage in passages(document.text, tokens):
            theirs = tags[window.read]
            # The tail of an entity that the window cuts is not a whole entity.
            for position, tag in enumerate(theirs):
                if tag <= 0 or tag % 2:
                    break
                theirs[position] = UNKNOWN
            rows.append({**passage, "tags": theirs, "length": len(theirs)})
    if not any(tag > 0 for row in rows for tag in row["tags"]):
        raise UserError("The training documents hold no labelled spans. Label some abstracts, or import labels.")
    return Dataset.from_list(rows)


def shuffled_batches(table: Dataset, size: int, random: np.random.Generator) -> list[list[int]]:
    """Row numbers in random batches of like length, which waste little on padding."""
    lengths = table["length"][:]
    order = random.permutation(len(table)).tolist()
    pool = size * BATCHES_SORTED_TOGETHER
    order = [
        row
        for start in range(0, len(order), pool)
        for row in sorted(order[start : start + pool], key=lengths.__getitem__)
    ]
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    return [batches[index] for index in random.permutation(len(batches))]
