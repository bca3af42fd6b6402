"""Adding documents, so that one paper is one document and no two papers are."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from rapidfuzz import fuzz
from sqlite_utils import Database

from workbench.corpus.cleaning import clean
from workbench.corpus.identity import fingerprint, normalise_doi, text_id
from workbench.store.database import now, transaction

# Two wordings of one abstract score above 80, and unrelated English texts about 45.
SIMILAR = 70
TELLING_TITLE_LENGTH = 30


@dataclass(frozen=True, slots=True)
class Paper:
    text: str
    id: str | None = None
    doi: str | None = None
    title: str | None = None
    year: int | None = None


class _Stored(NamedTuple):
    key: int
    id: str
    doi: str | None
    title: str | None
    year: int | None
    text: str
    verbatim: bool
    variant_of: int | None


_SELECT = f"select {', '.join(_Stored._fields)} from documents"


def add_paper(db: Database, paper: Paper, source: str) -> bool:
    """Store a cleaned abstract. False if the paper is there already; it then gains the details that it lacked."""
    mark = fingerprint(paper.text)
    with transaction(db):
        known = _known_as(db, paper, mark)
        if not known:
            _remember(db, mark, _insert(db, paper, source))
            return True
        shown = _shown(db, known[0])
        _complete(db, shown, paper, rename=shown.verbatim)
        _remember(db, mark, shown.key)
        return False


def find_paper(db: Database, paper: Paper) -> int | None:
    """The key of the document that stands for a paper: by its text or DOI, or with no text by its id or DOI."""
    if paper.text:
        known = _known_as(db, paper, fingerprint(paper.text))[:1]
    else:
        named = [_Stored(*row) for row in db.conn.execute(f"{_SELECT} where id = ?", (paper.id,))]
        # Another file's row numbers are no ids of ours, which shows where the DOI is given too.
        known = [found for found in named if not paper.doi or (found.doi or "").lower() == paper.doi.lower()]
        known = known or _with_doi(db, paper)
    keys = {_shown(db, found).key for found in known}
    return keys.pop() if len(keys) == 1 else None


def add_labelled_text(
    db: Database,
    text: str,
    *,
    id: str | None = None,
    doi: str | None = None,
    title: str | None = None,
    year: int | None = None,
    source: str,
) -> int:
    """The key of the document with exactly this text, which is added if it is new.

    Where the paper is stored in another wording, the first wording that came with labels stands for it in the corpus.
    """
    paper = Paper(text, id or None, normalise_doi(doi), title or None, year)
    marks = dict.fromkeys((fingerprint(text), fingerprint(clean(text).text)))
    with transaction(db):
        known = [found for mark in marks for found in _worded_as(db, mark)]
        # Labelled passages of one article share its DOI, and each is a document.
        known += [
            found
            for found in _with_doi(db, paper)
            if (_is_rewording(text, found.text) if found.verbatim else not _only_shares_doi(paper, found))
        ]
        shown = _shown(db, known[0]) if known else None
        key = next((found.key for found in known if found.text == text), None)
        if key is not None:
            _complete(db, _stored(db, key), paper, rename=True)
        elif shown is None:
            key = _insert(db, paper, source, verbatim=True)
        elif shown.verbatim:
            _complete(db, shown, paper, rename=False)
            key = _insert(db, _with_details(paper, shown), source, verbatim=True, variant_of=shown.key)
        else:
            key = _succeed(db, shown, paper, source)
        db.execute("update documents set verbatim = 1 where key = ?", (key,))
        for mark in marks:
            _remember(db, mark, key)
        return key


def _succeed(db: Database, earlier: _Stored, paper: Paper, source: str) -> int:
    """Put a labelled wording in the place of a cleaned one, which stays for whatever refers to it."""
    if paper.id is None and earlier.id != text_id(earlier.text):
        paper = replace(paper, id=earlier.id)
    if paper.id == earlier.id:
        db.execute("update documents set id = ? where key = ?", (_free_id(db, paper.id, earlier.text), earlier.key))
    key = _insert(db, _with_details(paper, earlier), source, verbatim=True)
    db.execute("update documents set variant_of = ?1 where key = ?2 or variant_of = ?2", (key, earlier.key))
    return key


def _with_details(paper: Paper, other: _Stored) -> Paper:
    return replace(paper, doi=paper.doi or other.doi, title=paper.title or other.title, year=paper.year or other.year)


def _only_shares_doi(paper: Paper, other: _Stored) -> bool:
    """The abstracts of one meeting, or the chapters of one book, are often exported under one DOI."""
    titles = (paper.title or "", other.title or "")
    return (
        min(map(len, titles)) >= TELLING_TITLE_LENGTH and not _similar(*titles) and not _similar(paper.text, other.text)
    )


def _is_rewording(one: str, other: str) -> bool:
    one, other = clean(one).text, clean(other).text
    return _similar(one, other) and re.findall(r"\d", one) == re.findall(r"\d", other)


def _similar(one: str, other: str) -> bool:
    return fuzz.ratio(one.lower(), other.lower()) >= SIMILAR


def _known_as(db: Database, paper: Paper, mark: bytes) -> list[_Stored]:
    return _worded_as(db, mark) or [found for found in _with_doi(db, paper) if not _only_shares_doi(paper, found)]


def _worded_as(db: Database, mark: bytes) -> list[_Stored]:
    rows = db.conn.execute(f"{_SELECT} join fingerprints on document = key where fingerprint = ?", (mark,))
    return [_Stored(*row) for row in rows]


def _with_doi(db: Database, paper: Paper) -> list[_Stored]:
    return [_Stored(*row) for row in db.conn.execute(f"{_SELECT} where doi = ?", (paper.doi,))] if paper.doi else []


def _stored(db: Database, key: int) -> _Stored:
    return _Stored(*db.conn.execute(f"{_SELECT} where key = ?", (key,)).fetchone())


def _shown(db: Database, found: _Stored) -> _Stored:
    return found if found.variant_of is None else _stored(db, found.variant_of)


def _remember(db: Database, mark: bytes, key: int) -> None:
    db.conn.execute("insert or ignore into fingerprints values (?, ?)", (mark, key))


def _insert(db: Database, paper: Paper, source: str, verbatim: bool = False, variant_of: int | None = None) -> int:
    id = _free_id(db, paper.id or paper.doi or text_id(paper.text), paper.text)
    (key,) = db.conn.execute(
        """insert into documents (id, doi, title, year, text, source, imported_at, verbatim, variant_of)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?) returning key""",
        (id, paper.doi, paper.title, paper.year, paper.text, source, now(), verbatim, variant_of),
    ).fetchone()
    return int(key)


def _free_id(db: Database, wanted: str, text: str) -> str:
    """Two files may both number their rows from 1: the later row's id is lengthened with one made from its text."""
    while db.conn.execute("select 1 from documents where id = ?", (wanted,)).fetchone():
        wanted = f"{wanted}~{text_id(text)}"
    return wanted


def _complete(db: Database, stored: _Stored, paper: Paper, rename: bool) -> None:
    """Fill in missing details. With `rename`, an id that was only made up gives way to the one now given."""
    id = stored.id
    given = paper.id or (None if stored.doi else paper.doi)
    if rename and given and given != id and id in (text_id(stored.text), stored.doi):
        id = _free_id(db, given, stored.text)
    details = (id, stored.doi or paper.doi, stored.title or paper.title, stored.year or paper.year)
    if details != (stored.id, stored.doi, stored.title, stored.year):
        db.execute("update documents set id = ?, doi = ?, title = ?, year = ? where key = ?", (*details, stored.key))
