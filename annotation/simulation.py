"""Simulated annotators, who know the right spans and make the slips that people make."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from annotation.documents import LabelledDocument, Span
from annotation.tokens import Token, tokens_touched, word_tokens


def simulate_annotator(
    document: LabelledDocument, labels: Sequence[str], seed: str, error_rate: float = 0.1
) -> tuple[Span, ...]:
    """The document's spans, each of which is missed, moved by a word or mislabelled with chance `error_rate`.

    One seed, such as the annotator's name, serves for all documents. At the default rate, three
    annotators reach a token Fleiss kappa near 0.9, as the team of Shetty et al. did.
    """
    random = Random(f"{seed}\n{document.text}")
    words = [token for token in word_tokens(document.text) if document.text[token[0]].isalnum()]
    spans = sorted(document.spans)
    drawn: list[Span] = []
    for position, span in enumerate(spans):
        if random.random() >= error_rate:
            drawn.append(span)
            continue
        neighbours = drawn[-1:] + spans[position + 1 : position + 2]
        missed = [None]
        moved = [slip for slip in _moved_by_a_word(span, words) if not any(map(slip.overlaps, neighbours))]
        mislabelled = [replace(span, label=label) for label in labels if label != span.label]
        kinds: list[Sequence[Span | None]] = [kind for kind in (missed, moved, mislabelled) if kind]
        if slip := random.choice(random.choice(kinds)):
            drawn.append(slip)
    return tuple(drawn)


def _moved_by_a_word(span: Span, words: Sequence[Token]) -> list[Span]:
    inside = tokens_touched(words, span.start, span.end)
    moved = []
    if inside.start > 0:
        moved.append(replace(span, start=words[inside.start - 1][0]))
    if inside.stop < len(words):
        moved.append(replace(span, end=words[inside.stop][1]))
    if len(inside) > 1:
        moved += [replace(span, start=words[inside[1]][0]), replace(span, end=words[inside[-2]][1])]
    return moved
