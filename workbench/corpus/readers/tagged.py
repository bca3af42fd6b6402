"""RIS, Web of Science's plain text, PubMed's nbib and BibTeX. Their parsers are given one record at a time."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import rispy

from workbench.corpus.readers.entries import KNOWN, Entry, text_keys, to_entry
from workbench.corpus.readers.false_tags import without_false_tags

RIS_START = re.compile(r"^\ufeff?TY[^\S\n]{1,2}[-–](?:\s|$)", re.M)
WOS_START = re.compile(r"^PT[ \xa0][A-Z]\s*$", re.M)
ENDNOTE_START = re.compile(r"^\ufeff?%0 [A-Z]", re.M)
NBIB_START = re.compile(r"^\ufeff?PMID- ?\d", re.M)
BIBTEX_START = re.compile(r"^\ufeff?[ \t]*@[a-zA-Z]+[ \t]*[{(]", re.M)
DEEPEST_BRACES = 2

_RIS_LINE = re.compile(r"\ufeff?([A-Z][A-Z\d])\s{1,2}[-–](?:\s|$)(.*)", re.S)
_WOS_LINE = re.compile(r"([A-Z][A-Z\d])(?:[ \xa0]|$)(.*)", re.S)
_NBIB_LINE = re.compile(r"\ufeff?(?=.{4}-)([A-Z]{2,4}) *-(.*)", re.S)
_ENDNOTE_TAG = re.compile(r"^\ufeff?%([^\s,.;]) ")
_ENDNOTE_TAGS = {"0": "TY", "T": "TI", "D": "PY", "R": "DO", "U": "UR", "X": "AB", "9": "M3", "K": "KW"}
# Where RIS and BibTeX files that have no field for the DOI put it.
_LINKS = ("ur", "l2", "l3", "m3", "url")
_LINKED_DOI = re.compile(r"(?i)(?:^|\bdoi(?:\.org/|: ?))(10\.\S+)")
# Zotero escapes the markup that it finds in an abstract.
_BIBTEX_ESCAPES = {r"{\textless}": "<", r"{\textgreater}": ">", r"{\textasciicircum}": "^", r"{\textasciitilde}": "~"}
_KEEPS_CASE = re.compile(
    r"(\\\$|\$[^$]*\$|\\[a-zA-Z]+(?:\{[^{}]*\})+|\\\W\{[^{}]*\}|[_^]\{[^{}]*\})|\{(?!\d{3,4}\}|\})([^{}\\]*)\}"
)


class _Parser(rispy.RisParser):  # type: ignore[misc]
    """Keeps every line of every tag asked for. The stock parsers keep only the first paragraph of an abstract."""

    def __init__(self, start: str, line: re.Pattern[str], tags: Iterable[str]) -> None:
        mapping = {tag.upper(): tag for tag in (start, *tags)}
        super().__init__(mapping=mapping, list_tags=[*mapping], delimiter_tags_mapping={}, skip_unknown_tags=True)
        self.START_TAG, self._line = start.upper(), line

    def parse_line(self, line: str) -> tuple[str | None, str]:
        tagged = self._line.match(line)
        return (tagged[1], tagged[2].strip()) if tagged else (None, line.strip())

    def fields(self, lines: list[str]) -> dict[str, list[str]]:
        lines = without_false_tags(lines, self._line, rispy.TAG_KEY_MAPPING if self._line is _RIS_LINE else None)
        # The last record of a file, and every record of PubMed's, may lack the closing line.
        records: list[dict[str, Any]] = self.parse_lines(iter([lines[0].lstrip("\ufeff"), *lines[1:], "ER  - "]))
        return {tag: value if isinstance(value, list) else [value] for tag, value in records[0].items()}


def read_ris(lines: Iterable[str], text_column: str | None) -> Iterator[Entry]:
    return _read_tagged(lines, RIS_START, "ty", _RIS_LINE, text_column)


def read_endnote(lines: Iterable[str], text_column: str | None) -> Iterator[Entry]:
    """EndNote's tagged format is RIS under other tags."""
    as_ris = (_ENDNOTE_TAG.sub(lambda tag: f"{_ENDNOTE_TAGS.get(tag[1], 'N1')}  - ", line) for line in lines)
    return read_ris(as_ris, text_column)


def read_wos(lines: Iterable[str], text_column: str | None) -> Iterator[Entry]:
    return _read_tagged(lines, WOS_START, "pt", _WOS_LINE, text_column)


def _read_tagged(
    lines: Iterable[str], start: re.Pattern[str], start_tag: str, line: re.Pattern[str], text_column: str | None
) -> Iterator[Entry]:
    texts = text_keys(text_column)
    # ID holds keywords in Web of Science, and a reference manager's running number in RIS.
    parser = _Parser(start_tag, line, KNOWN.union(texts, _LINKS) - {"id"})
    for place, record in _records(lines, start):
        fields = {tag: " ".join(parts).strip() for tag, parts in parser.fields(record).items()}
        yield _with_linked_doi(to_entry(place, fields, texts), fields)


def _with_linked_doi(entry: Entry, fields: Mapping[str, str]) -> Entry:
    linked = (found[1] for tag in _LINKS if (found := _LINKED_DOI.search(fields.get(tag, ""))))
    return entry if entry.doi else replace(entry, doi=next(linked, ""))


def read_nbib(lines: Iterable[str], text_column: str | None) -> Iterator[Entry]:
    texts = text_keys(text_column) if text_column else ("ab", "oab")
    parser = _Parser("pmid", _NBIB_LINE, ("ti", "bti", "dp", "pt", "lid", "aid", *texts))
    for place, record in _records(lines, NBIB_START):
        tags = parser.fields(record)
        fields = {tag: " ".join(parts) for tag, parts in tags.items()}
        doi = re.search(r"(\S+) \[doi\]", f"{fields.get('lid', '')} {fields.get('aid', '')}")
        fields |= {"title": fields.get("ti", fields.get("bti", "")), "year": fields.get("dp", "")}
        yield to_entry(place, fields | {"doi": doi[1] if doi else "", "type": ";".join(tags.get("pt", ()))}, texts)


def read_bibtex(lines: Iterable[str], text_column: str | None) -> Iterator[Entry]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import DuplicateFieldKeyBlock
    from bibtexparser.model import Entry as Reference

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # a broken entry is listed with the rest
    for place, record in _records(lines, BIBTEX_START):
        # Scopus puts commas and brackets in its keys, which nothing here needs.
        record[0] = re.sub(r"\{[^={}]*,\s*$", "{key,\n", record[0])
        library = parse_string("".join(record))
        mended = [
            block.ignore_error_block for block in library.failed_blocks if isinstance(block, DuplicateFieldKeyBlock)
        ]
        for found in [*library.entries, *mended]:
            if isinstance(found, Reference):
                fields = {field.key.lower(): _unbrace(str(field.value)) for field in found.fields}
                entry = _with_linked_doi(to_entry(place, fields, text_keys(text_column)), fields)
                yield replace(entry, doi=re.sub(r"[\\{}]", "", entry.doi))
        if len(library.failed_blocks) > len(mended):
            yield Entry(place, "".join(record), fault="not valid BibTeX (unbalanced braces or a missing comma)")


def _unbrace(value: str) -> str:
    """Without the braces that only protect a word's capitals, or that Web of Science doubles round a field."""
    for escape, character in _BIBTEX_ESCAPES.items():
        value = value.replace(escape, character)
    for _ in range(DEEPEST_BRACES):
        value = _KEEPS_CASE.sub(lambda found: found[1] or found[2], value)
    return (value[1:-1] if re.fullmatch(r"\{(?!\\)(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\}", value) else value).strip()


def _records(lines: Iterable[str], start: re.Pattern[str]) -> Iterator[tuple[str, list[str]]]:
    place, record = "", list[str]()
    for number, line in enumerate(lines, 1):
        if start.match(line):
            if record:
                yield place, record
            place, record = f"line {number}", []
        if place:
            record.append(line)
    if record:
        yield place, record
