"""What every reader yields, and the names under which databases export each field."""

import ast
import json
import math
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from guidelines.errors import UserError
from guidelines.tables import column_key

# In order of preference, as column keys. Those of two letters are the tags of RIS, Web of Science and PubMed.
ABSTRACT = (
    *("abstract", "abstract_note", "abstractnote", "abstract_text", "abstracttext", "abstracts", "paperabstract"),
    *("abstract_inverted_index", "ab", "n2", "notes_abstract", "text"),
)
TITLE = ("title", "article_title", "document_title", "primary_title", "display_name", "ti", "t1")
DOI = ("doi", "do", "di", "doi_link", "doi_url", "item_doi", "prism_doi")
YEAR = (
    *("year", "publication_year", "pubyear", "pub_year", "py", "y1", "issued", "published", "publication_date"),
    *("date", "date_of_publication", "early_access_date", "ea", "da"),
)
TYPE = ("type", "document_type", "publication_type", "item_type", "type_of_work", "dt", "m3")
MARK = ("relevant", "relevance", "is_relevant", "included", "label_included", "include", "label")
KNOWN = frozenset(("id", *ABSTRACT, *TITLE, *DOI, *YEAR, *TYPE))


@dataclass(frozen=True, slots=True)
class Entry:
    """One row or record of a file, as it is written there."""

    place: str
    text: str = ""
    id: str = ""
    doi: str = ""
    title: str = ""
    year: int | None = None
    types: tuple[str, ...] = ()
    mark: str | None = None
    """What it says of the paper's relevance; None if there is no field for that."""
    fault: str = ""
    """Why it could not be read."""


class NoTextColumnError(UserError):
    pass


def text_keys(text_column: str | None) -> tuple[str, ...]:
    return (column_key(text_column),) if text_column else ABSTRACT


def to_entry(place: str, fields: Mapping[str, str], texts: Iterable[str] = ABSTRACT) -> Entry:
    def first(keys: Iterable[str]) -> str:
        return next(filter(None, map(fields.get, keys)), "")

    years = map(year_in, filter(None, map(fields.get, YEAR)))
    types = tuple(filter(None, map(fields.get, TYPE)))
    text = first(texts)
    if text.startswith(('{"', "{'", "{}")):
        # An inverted index that a table or a database held as text, in JSON's spelling or Python's.
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            index = _literal(text)
            text = from_inverted_index(index) if isinstance(index, dict) else text
    year, mark = next(filter(None, years), None), next((fields[key] for key in MARK if key in fields), None)
    return Entry(place, text, first(["id"]), first(DOI), first(TITLE), year, types, mark)


def from_inverted_index(index: dict[str, Any]) -> str:
    places = index.get("InvertedIndex", index)
    if not isinstance(places, dict):
        return ""
    words = ((at, word) for word, ats in places.items() if isinstance(ats, list) for at in ats if isinstance(at, int))
    return " ".join(str(word) for _, word in sorted(words))


def _literal(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return ast.literal_eval(text)


def cell_text(value: object) -> str:
    """A value that came through a spreadsheet or pandas, where 7 is 7.0 and nothing is NaN."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def year_in(date: str) -> int | None:
    found = re.search(r"(?<!\d)(1[6-9]|20)\d\d(?=\d{4}\b|(?!\d))", re.sub(r"^([12])[,.'\s](?=\d{3}\b)", r"\1", date))
    return int(found[0]) if found else None


def no_text_column(columns: Collection[str], text_column: str | None) -> UserError:
    lacking = f"no column named {text_column}" if text_column else "no abstract column"
    return NoTextColumnError(
        f"it has {lacking}. Its columns are: {', '.join(columns) or 'none'}. "
        "Choose one with --text-column NAME, or export the records again with their abstracts."
    )
