"""Recognising a file by its content, and streaming its entries."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from annotation.progress import Progress
from guidelines.errors import UserError
from guidelines.files import NOT_UNICODE, decoded
from workbench.corpus.limits import MEGABYTE, RECORD_BYTES, UNPACKED_RATIO, most_unpacked
from workbench.corpus.readers import json_records, marked_up, tabular, tagged
from workbench.corpus.readers.entries import Entry

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

HEAD_BYTES = MEGABYTE
STRAY_NULS = 2
_JSON = re.compile(r'\s*(?:\[\s*[\[{"\]]|\{\s*["}])')
_HTML = re.compile(r"(?i)\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|(?:html|head|body|meta|title|div|p|h[1-6]|section)\b)")
_XML = re.compile(r"\s*<(?:[?!]|[\w:-]{2,}[\s>])")
_BRAT = re.compile(r"(?:[ERAMN#]\d+\t.*\n)*T\d+\t\S+ \d+ \d+")
# A table of one column, and prose, have nothing in their content to tell them from each other or from any other text.
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xls", ".xlsx")
_PROSE_SUFFIXES = ("", ".txt", ".text", ".md")
_UNKNOWN = (
    "it is in no format that import reads: CSV, TSV, Excel, JSON, JSONL, RIS, BibTeX, Web of Science, PubMed, "
    "HTML or plain text (.txt). Export it as one of those."
)
# Text that would otherwise be stored whole, as if it were one abstract.
_NOT_PROSE = {
    r"\AScopus\s+EXPORT DATE:": "it is Scopus's plain text, which does not mark its fields. Export CSV or RIS instead.",
    r"(?s)\A\s*1[.:] .*^PMID: \d": 'it is PubMed\'s text for reading. Save it again with the format "PubMed".',
    r"(?s)^ABSTRACT\b.*^ABSTRACT\b": "it holds several abstracts with no fields to tell them apart. Export CSV or RIS.",
    r"(?:^\S+(?:[ \t]+\S+){0,3}[ \t]+(?:O|[BI]-\S+)[ \t]*\n){3}": "it holds tagged tokens. Use `labels import`.",
    r"\A\{\\rtf": "it is rich text (RTF). Save it as plain text.",
}


class _Metered(io.RawIOBase):
    """A file's unpacked bytes, read within the limits and counted as progress."""

    def __init__(self, file: IO[bytes], progress: Progress) -> None:
        self._file, self._progress = file, progress
        is_packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        self.content = cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_packed else file
        self._reported = 0
        self.record_bytes = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        chunk = self.content.read(min(len(view), HEAD_BYTES))
        view[: len(chunk)] = chunk
        self.record_bytes += len(chunk)
        if self.record_bytes > RECORD_BYTES:
            raise UserError(f"one of its records is longer than the limit of {RECORD_BYTES // MEGABYTE} MB.")
        if self.content.tell() > most_unpacked(self._file.tell()):
            raise UserError(f"it unpacks to more than the limit of {UNPACKED_RATIO} times its size. Unpack it first.")
        return len(chunk)

    def end_record(self) -> None:
        self.record_bytes = 0
        if (position := self._file.tell()) > self._reported:
            self._progress.advance(position - self._reported)
            self._reported = position


def read_entries(path: Path, text_column: str | None, progress: Progress) -> Iterator[Entry]:
    """Advances `progress` by bytes. A UserError says what is wrong with the file, without naming it."""
    try:
        with path.open("rb") as file:
            source = _Metered(file, progress)
            for entry in _read(source, Path(path.name.lower().removesuffix(".gz")).suffix, text_column):
                source.end_record()
                yield entry
    except UnicodeError as error:
        raise UserError(NOT_UNICODE) from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UserError(f"it is damaged or incomplete ({error}). Download it again.") from error
    except OSError as error:
        raise UserError(f"it cannot be read: {error.strerror or error}.") from error


def _read(source: _Metered, suffix: str, text_column: str | None) -> Iterator[Entry]:
    start = source.content.read(HEAD_BYTES)
    source.content.seek(0)
    if start.startswith(b"PK\x03\x04"):
        return tabular.read_xlsx(source.content, text_column)
    stream = io.BufferedReader(source)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return tabular.read_xls(source.content, text_column)
    sample = decoded(io.BytesIO(start), start)
    sample.reconfigure(errors="replace")
    head = sample.read()
    if not head.strip():
        raise UserError("it is empty.")
    if head[:1000].count("\x00") > STRAY_NULS or head.startswith("%PDF"):
        raise UserError(_UNKNOWN)
    if suffix not in _TABLE_SUFFIXES and (_HTML.match(head) or suffix in (".html", ".htm")):
        return marked_up.read_html(decoded(stream, start).read())
    if _XML.match(head) and (suffix not in _PROSE_SUFFIXES or re.match(r"\s*<(?:[?!]|Pubmed)", head)):
        return marked_up.read_xml(stream, head)
    return _read_text(decoded(stream, start), head, suffix, text_column)


def _read_text(text: IO[str], head: str, suffix: str, text_column: str | None) -> Iterator[Entry]:
    if _JSON.match(head) or json_records.is_jsonl(head):
        return json_records.read_json(text, head, text_column)
    if _BRAT.match(head):
        raise UserError("it holds brat's labels. Use `labels import`.")
    readers = (
        (tagged.RIS_START, tagged.read_ris),
        (tagged.ENDNOTE_START, tagged.read_endnote),
        (tagged.NBIB_START, tagged.read_nbib),
        (tagged.WOS_START, tagged.read_wos),
        (tagged.BIBTEX_START, tagged.read_bibtex),
    )
    # A cell or a note may quote another format, so the earliest sign counts.
    signs = [(found.start(), reader) for pattern, reader in readers if (found := pattern.search(head, 0, 50_000))]
    sign_at, reader = min(signs, key=lambda sign: sign[0], default=(len(head), None))
    if reader and not tabular.looks_like_table(head[:sign_at], text_column):
        return reader(text, text_column)
    if suffix in _TABLE_SUFFIXES or tabular.looks_like_table(head, text_column):
        return tabular.read_delimited(text, head, text_column)
    for sign, problem in _NOT_PROSE.items():
        if re.search(sign, head[:50_000], re.M):
            raise UserError(problem)
    if tabular.has_tabbed_columns(head):
        return tabular.read_delimited(text, head, text_column)
    if suffix in _PROSE_SUFFIXES:
        return iter([Entry("text", text.read())])
    raise UserError(_UNKNOWN)
