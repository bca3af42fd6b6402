"""The corpus as a file of tokens, a sentence to a line, so that no step holds it in memory."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
from pydantic import BaseModel

from annotation.progress import Progress
from training.embeddings.preprocessing import JOINER, Token, sentence_tokens

FEWEST_SIGHTINGS = 6
PHRASE_ROUNDS = 2
"""Each round joins two terms, so the second makes "scanning electron microscopy"."""
FEWEST_PHRASE_SIGHTINGS = 10
PHRASE_THRESHOLD = 15
MOST_PHRASES_COUNTED = 10_000_000
"""Keeps the counting within about a gigabyte."""
SENTENCES_AT_ONCE = 5_000


class Vocabulary(BaseModel):
    abstracts: int
    sentences: int
    counts: dict[str, int]
    formulae: dict[str, str]


def write_corpus(texts: Iterable[str], abstracts: int, path: Path, progress: Progress) -> Vocabulary:
    progress.stage("Reading the abstracts", abstracts)
    sentences = 0
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    with path.open("w", encoding="utf-8") as file:
        for text in texts:
            for tokens in sentence_tokens(text):
                file.write(_first_line(tokens))
                sentences += 1
                for token in tokens:
                    if token.formula_as_written:
                        spellings[token.text][token.formula_as_written] += 1
            progress.advance()
    for number in range(1, PHRASE_ROUNDS + 1):
        progress.stage(f"Joining common phrases, round {number} of {PHRASE_ROUNDS}", 2 * sentences)
        _join_phrases(path, progress)
    progress.stage("Counting terms", sentences)
    counts = Counter(term for line in _lines(path, progress) for term in line.split())
    formulae = {formula: written.most_common(1)[0][0] for formula, written in spellings.items()}
    kept = {term: count for term, count in counts.items() if count >= FEWEST_SIGHTINGS or term in formulae}
    return Vocabulary(abstracts=abstracts, sentences=sentences, counts=kept, formulae=formulae)


def sentence_batches(path: Path, progress: Progress) -> Iterator[list[list[str]]]:
    lines = _lines(path, progress)
    while batch := [line.split() for line in islice(lines, SENTENCES_AT_ONCE)]:
        yield batch


def _join_phrases(path: Path, progress: Progress) -> None:
    phrases = Phrases(
        (run for line in _lines(path, progress) for run in _runs(line)),
        min_count=FEWEST_PHRASE_SIGHTINGS,
        threshold=PHRASE_THRESHOLD,
        max_vocab_size=MOST_PHRASES_COUNTED,
        delimiter=JOINER,
        connector_words=ENGLISH_CONNECTOR_WORDS,
    ).freeze()
    joined = path.with_suffix(".joined")
    with joined.open("w", encoding="utf-8") as file:
        for line in _lines(path, progress):
            runs = (" ".join(term for term, _ in phrases.analyze_sentence(run)) for run in _runs(line))
            file.write("\t".join(runs) + "\n")
    joined.replace(path)


def _lines(path: Path, progress: Progress) -> Iterator[str]:
    with path.open(encoding="utf-8") as file:
        while lines := list(islice(file, SENTENCES_AT_ONCE)):
            yield from lines
            progress.advance(len(lines))


def _first_line(tokens: list[Token]) -> str:
    """Tabs stand where no phrase may cross."""
    return "".join(f"\t{token.text}\t" if token.alone else f"{token.text} " for token in tokens) + "\n"


def _runs(line: str) -> Iterator[list[str]]:
    return filter(None, map(str.split, line.split("\t")))
