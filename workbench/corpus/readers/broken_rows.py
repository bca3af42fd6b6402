"""Joining the rows into which a line break in an unquoted cell has split one row.

A short row may just lack its empty last cells, so two are joined only when their cells say so: the second would put
words under "id", say, or carries on a sentence that the first left open.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import chain

from guidelines.tables import Header, Row, column_key, split_at_header
from workbench.corpus.readers.entries import ABSTRACT, DOI, TITLE, YEAR
from workbench.corpus.readers.prose import ends_sentence, starts_mid_sentence

ROWS_LEARNED_FROM = 200
LONGEST_WRAPPED_LINE = 130
LONGEST_UNDECIDED = 5000
LONGEST_REMARK_WORDS = 8
"""A footer or a divider, such as "Exported on 1 May", has no more words than this."""

_ID = re.compile(r"\S*\d(?:\S*[^\s.])?")


class _Shape(Enum):
    CODE = auto()
    PHRASE = auto()
    SENTENCE = auto()

    @classmethod
    def of(cls, cell: str) -> "_Shape":
        return cls.SENTENCE if cell.rstrip().endswith(".") else cls.PHRASE if " " in cell.strip() else cls.CODE


class _Break(Enum):
    ENDS_ROW = auto()
    IN_CELL = auto()
    DOUBTFUL = auto()
    UNDECIDED = auto()
    """Before a line of one cell, which the lines after it may explain."""


def mend_rows(
    rows: Iterable[Row], separator: str, sought: Header, texts: Collection[str], doubtful: set[int]
) -> Iterator[Row]:
    """The header and the rows below it. The lines of those that may be two rows as well as one go into `doubtful`."""
    header, below = split_at_header(rows, sought)
    yield header
    columns = _Columns([column_key(cell) for cell in header[1]], texts)
    if not (first := next(below, None)):
        return
    (start, held), last_cell = first, first[1][-1]
    undecided: list[Row] = []
    for line, cells in chain(below, [(0, header[1])]):
        was_quoted = any(separator in cell or "\n" in cell for cell in (last_cell, cells[0]))
        rest = "\n".join([*(lone[0] for _, lone in undecided), cells[0]])
        ends = was_quoted or cells == header[1] or (undecided and len(rest) > LONGEST_UNDECIDED)
        found = _Break.ENDS_ROW if ends else columns.judge(held, cells, rest)
        if found is _Break.UNDECIDED:
            undecided.append((line, cells))
            continue
        if found is _Break.ENDS_ROW:
            never_whole = len(held) == 1 < columns.width and held[0] != last_cell
            if never_whole or (len(held) > 1 and _is_long(" ".join(lone[0] for _, lone in undecided))):
                doubtful.add(start)
            yield from ((start, held), *undecided)
            start, held = line, cells
        else:
            if found is _Break.DOUBTFUL:
                doubtful.add(start)
            held = [*held[:-1], f"{held[-1]}\n{rest}", *cells[1:]]
        last_cell, undecided = cells[-1], []


def _is_long(cell: str) -> bool:
    return len(cell.split()) > LONGEST_REMARK_WORDS


class _Columns:
    """What the cells of each column look like, from its heading and from the first rows."""

    def __init__(self, keys: Sequence[str], texts: Collection[str]) -> None:
        self.width = max((place + 1 for place, key in enumerate(keys) if key), default=0)
        codes = {place for place, key in enumerate(keys) if key in ("id", *DOI, *YEAR)}
        self._texts = {place for place, key in enumerate(keys) if key in texts or key in ABSTRACT} - codes
        self._shapes = [set[_Shape]() for _ in keys]
        for place, key in enumerate(keys):
            if place in codes:
                self._shapes[place] = {_Shape.CODE}
            elif place in self._texts:
                self._shapes[place] = {_Shape.PHRASE, _Shape.SENTENCE}
            elif key in TITLE:
                self._shapes[place] = {_Shape.CODE, _Shape.PHRASE}
        self._rows_seen = 0

    def judge(self, held: list[str], cells: list[str], rest: str) -> _Break:
        """The break between two rows. `rest` is the first of `cells`, with any undecided lines before it."""
        self._learn(held)
        at = len(held) - 1
        if at >= self.width or self._holds_codes(at):
            return _Break.ENDS_ROW
        cut = held[-1].strip()
        is_open = at in self._texts and not ends_sentence(cut)
        # Text that is all in lower case has been preprocessed, and shows neither where it starts nor where it ends.
        runs_on = is_open and not cut.islower() and starts_mid_sentence(rest)
        if any(map(str.strip, cells[self.width - at :])):
            # With a separator in it too, the joined row is too long, and is listed as such.
            return _Break.IN_CELL if runs_on and " " in rest and self._holds_codes(0) else _Break.ENDS_ROW
        if len(cells) == 1 and (runs_on or (is_open and "\n" in cut)):
            return _Break.IN_CELL
        if self.width == 1 or (at and self._is_row(cells)) or not self._fits(cells[1:], at + 1):
            return _Break.ENDS_ROW
        if at not in self._texts:
            # Half a title or a list of authors. Where the abstract comes first, any words may start a row.
            return _Break.ENDS_ROW if 0 in self._texts or self._fits(cells, 0) else _Break.IN_CELL
        return _Break.IN_CELL if runs_on else self._in_text(at, cut, [rest, *cells[1:]], is_open)

    def _is_row(self, cells: list[str]) -> bool:
        """Whether it has an id or an abstract of its own."""
        has_id = self._holds_codes(0) and _ID.fullmatch(cells[0].strip())
        has_text = any(_is_long(cells[place]) for place in self._texts if 0 < place < len(cells))
        return bool(has_id or has_text) and self._fits(cells, 0)

    def _in_text(self, at: int, cut: str, cells: list[str], is_open: bool) -> _Break:
        """For cells that would fit behind the abstract at `at`."""
        is_lone, completes = len(cells) == 1, at + len(cells) >= self.width
        is_text = ends_sentence(cells[0]) or _is_long(cells[0])
        is_wrapped = is_open and len(cut.rpartition("\n")[2]) <= LONGEST_WRAPPED_LINE
        if (is_text or is_open or not is_lone) and not self._fits(cells, 0):
            return _Break.IN_CELL
        if (is_wrapped and is_lone) or (is_open and not at and completes):
            return _Break.IN_CELL
        if completes and (ends_sentence(cells[0]) if is_lone else is_text):
            return _Break.DOUBTFUL
        return _Break.UNDECIDED if is_lone else _Break.ENDS_ROW

    def _learn(self, row: list[str]) -> None:
        """Not from the last cell of a short row, which may be cut off."""
        self._rows_seen += 1
        if self._rows_seen <= ROWS_LEARNED_FROM:
            for shapes, cell in zip(self._shapes, row if len(row) >= self.width else row[:-1], strict=False):
                if cell.strip():
                    shapes.add(_Shape.of(cell))

    def _holds_codes(self, place: int) -> bool:
        return self._shapes[place] == {_Shape.CODE}

    def _fits(self, cells: Sequence[str], first: int) -> bool:
        pairs = zip(self._shapes[first:], cells, strict=False)
        return all(not shapes or not cell.strip() or _Shape.of(cell) in shapes for shapes, cell in pairs)
