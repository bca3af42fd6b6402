"""CoNLL: a token a line with its tag last, and an empty line after each sentence."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from annotation.documents import Annotation, Span
from annotation.formats.checking import BadEntry, Checker
from annotation.formats.fields import annotation_fields, annotation_from, disputed_in, labelled_text, marks_from
from annotation.formats.rows import one_line
from annotation.formats.tagged import PREFIXED_TAG, UNDECIDED, locate, rejoin, tagged_marks, undecided_stretches
from annotation.formats.texts import LabelledText
from annotation.marks import BadOffsets
from annotation.tokens import OUTSIDE, Token, bio_tags, tokens_touched, word_tokens

DOCUMENT_START = "-DOCSTART-"
_COMMENT_FIELD = re.compile(r"(?:^#\s*|\t)([\w ]+?)\s*=\s*([^\t]*)")
_TAG_HEADINGS = ("tag", "tags", "label", "labels", "ner", "ner_tags")
_COLUMN = re.compile(r"[^ \t]+")


@dataclass
class _Block:
    """A sentence, or the sentences of one document."""

    line: int
    starts_document: bool = False
    fields: dict[str, Any] = field(default_factory=dict)
    rows: list[tuple[int, str]] = field(default_factory=list)
    sentence_starts: set[int] = field(default_factory=set)


def is_conll(content: str) -> bool:
    """Most lines end in a tag. Prose does not, and nor do tables."""
    lines = [line for line in content.split("\n", 2000)[:2000] if line.strip() and not _is_comment(line)]
    tagged = [line for line in lines if len(line.split()) > 1 and _is_tag(line.split()[-1])]
    return bool(tagged) and 4 * len(tagged) >= len(lines)


def _is_tag(word: str) -> bool:
    return word.upper() in (OUTSIDE, UNDECIDED) or bool(PREFIXED_TAG.fullmatch(word))


def _is_comment(line: str) -> bool:
    return line.startswith("#") and ("=" in line or not _is_tag(line.split()[-1]))


def read_conll(path: Path, content: str, checker: Checker) -> Iterator[LabelledText]:
    lines = content.split("\n")
    if title := _title_lines(lines):
        checker.notes.append(f"{path}, line {title[0] + 1}: {lines[title[0]].strip()[:60]!r} is left out as a title.")
        lines = ["" if number in title else line for number, line in enumerate(lines)]
    documents = _documents(list(_without_copies(_sentences(lines))))
    widths = Counter(len(_COLUMN.findall(row)) for block in documents for _, row in block.rows)
    width = max(widths, key=widths.__getitem__, default=2)
    numbered = width > 2 and all(
        row.split()[0].isdecimal() for block in documents for _, row in block.rows if len(row.split()) == width
    )
    untagged: list[int] = []
    for block in documents:
        pairs = [_word_and_tag(row, width, numbered) for _, row in block.rows]
        untagged += [line for (line, _), (_, tag) in zip(block.rows, pairs, strict=True) if tag is None]
        try:
            yield _read_block(path, block, [word for word, _ in pairs], [tag or UNDECIDED for _, tag in pairs], checker)
        except (BadEntry, BadOffsets) as fault:
            checker.fault(f"{path}, line {block.line}", fault)
    if untagged:
        checker.notes.append(
            f"{path}, line {untagged[0]}: a token has no tag ({len(untagged):,} in all). "
            "Such tokens are kept as undecided, not as outside."
        )


def _title_lines(lines: Sequence[str]) -> list[int]:
    """The lines above the first token: a title, or the names of the columns."""
    rows = [(number, line) for number, line in enumerate(lines[:2000]) if line.strip() and not _is_comment(line)]
    width = Counter(len(line.split()) for _, line in rows).most_common(1)[0][0]
    used = {line.split()[-1] for _, line in rows if len(line.split()) == width}
    has_prefixes = any(map(PREFIXED_TAG.fullmatch, used))
    title = []
    for number, line in rows:
        *words, last = line.split()
        # Without a tag that is plainly one, it may yet be a token with no tag or with a bare label.
        may_be_token = not words or len(words) + 1 == width or last in used
        stands_apart = not "".join(lines[number + 1 : number + 2]).strip() and (has_prefixes or not words)
        is_token = _is_tag(last) or (may_be_token and not stands_apart)
        if line.startswith(DOCUMENT_START) or (is_token and not (words and last.lower() in _TAG_HEADINGS)):
            break
        title.append(number)
    return title


def _sentences(lines: Sequence[str]) -> Iterator[_Block]:
    block = None
    for number, line in enumerate([*lines, ""], 1):
        if not line.strip():
            if block and block.rows:
                yield block
                block = None
        elif line.startswith(DOCUMENT_START):
            if block and block.rows:
                yield block
            block = _Block(number, starts_document=True)
        else:
            block = block or _Block(number)
            if block.rows or not _is_comment(line):
                block.rows.append((number, line))
            else:
                block.fields |= {name.lower(): _decoded(name, value) for name, value in _COMMENT_FIELD.findall(line)}


def _without_copies(sentences: Iterable[_Block]) -> Iterator[_Block]:
    """Some sets repeat a numbered sentence to give it more weight. In its passage's text it stands once."""
    seen = set()
    for sentence in sentences:
        content = (repr(sentence.fields), *(row for _, row in sentence.rows))
        if content not in seen:
            yield sentence
        if {"passage", "sentence"} <= sentence.fields.keys():
            seen.add(content)


def _decoded(name: str, value: str) -> Any:
    """We write every value as JSON. Other tools write bare words, and an id such as 1.10 must stay as it is."""
    try:
        return json.loads(value) if value.startswith(('"', "[")) or name == "seconds" else value.strip()
    except ValueError:
        return value.strip()


def _documents(sentences: Sequence[_Block]) -> list[_Block]:
    """Sentences joined where the file marks documents. A lone -DOCSTART-, as Label Studio writes, marks nothing."""
    marked = sum(sentence.starts_document for sentence in sentences) > 1
    documents: list[_Block] = []
    for sentence in sentences:
        passage = sentence.fields.get("passage")
        continues = documents and (
            passage == documents[-1].fields.get("passage") if passage else marked and not sentence.starts_document
        )
        if continues:
            documents[-1].sentence_starts.add(len(documents[-1].rows))
            documents[-1].rows += sentence.rows
            documents[-1].fields.pop("text", None)
        else:
            documents.append(sentence)
    return documents


def _word_and_tag(row: str, width: int, numbered: bool) -> tuple[str, str | None]:
    columns = _COLUMN.findall(row)
    if len(columns) == 1:
        return ("", columns[0]) if row[0] in " \t" and _is_tag(columns[0]) else (columns[0], None)
    if len(columns) < width and not _is_tag(columns[-1]):
        return columns[numbered], None
    # Columns beyond the usual number belong to a token with spaces in it.
    return " ".join(columns[numbered : numbered + 1 + max(0, len(columns) - width)]), columns[-1]


def _read_block(path: Path, block: _Block, words: list[str], tags: list[str], checker: Checker) -> LabelledText:
    place, fields = f"{path}, line {block.line}", block.fields
    text = fields.get("text")
    if not isinstance(text, str) or (tokens := locate(words, text)) is None:
        if "disputed" in fields or "nested" in fields:
            raise BadEntry("the tokens are not those of the `text` comment, to which the other comments refer")
        text, tokens = rejoin(words)
    spans = set(checker.spans(place, text, marks_from(fields.get("nested", []))))
    bounds = sorted({0, *block.sentence_starts, len(words)})
    for first, last in pairwise(bounds):
        for position, mark in tagged_marks(tokens[first:last], tags[first:last]):
            spans.update(checker.spans(f"{path}, line {block.rows[first + position][0]}", text, [mark]))
    exact = disputed_in(fields, text)
    # Tags are what people edit, so the comment's exact offsets count only while the tags agree with them.
    agree = _undecided(tokens, exact) == {position for position, tag in enumerate(tags) if tag == UNDECIDED}
    disputed = [list(stretch) for stretch in (exact if agree else undecided_stretches(tokens, tags))]
    annotation = annotation_from({**fields, "disputed": disputed}, text, sorted(spans))
    return labelled_text(place, text, [annotation], {"id": fields.get("passage"), **fields})


def _undecided(tokens: Sequence[Token], disputed: Iterable[tuple[int, int]]) -> set[int]:
    return {position for stretch in disputed for position in tokens_touched(tokens, *stretch)}


def tokens_and_tags(text: str, annotation: Annotation) -> tuple[list[Token], list[str], list[Span]]:
    """Words cut at the edges of spans, their BIO tags, and the nested or crossing spans that tags cannot hold."""
    stretches = [*((span.start, span.end) for span in annotation.spans), *annotation.disputed]
    cuts = {edge for stretch in stretches for edge in stretch}
    tokens: list[Token] = []
    for start, end in word_tokens(text):
        edges = [start, *(cut for cut in range(start + 1, end) if cut in cuts), end]
        tokens += pairwise(edges)
    undecided = _undecided(tokens, annotation.disputed)
    flat: list[Span] = []
    nested: list[Span] = []
    for span in sorted(annotation.spans, key=lambda span: (span.start, -span.end, span.label)):
        covered = (flat and flat[-1].overlaps(span)) or undecided.intersection(
            tokens_touched(tokens, span.start, span.end)
        )
        (nested if covered else flat).append(span)
    tags = [UNDECIDED if position in undecided else tag for position, tag in enumerate(bio_tags(tokens, flat))]
    return tokens, tags, nested


def conll_lines(texts: Iterable[LabelledText]) -> Iterator[str]:
    for labelled in texts:
        for annotation in labelled.annotations:
            tokens, tags, nested = tokens_and_tags(labelled.text, annotation)
            fields = {**labelled.details, **annotation_fields(annotation), "text": labelled.text}
            if nested:
                fields["nested"] = [[span.start, span.end, span.label] for span in nested]
            yield from (f"# {name} = {one_line(value)}\n" for name, value in fields.items())
            yield from (f"{labelled.text[start:end]}\t{tag}\n" for (start, end), tag in zip(tokens, tags, strict=True))
            yield "\n"
