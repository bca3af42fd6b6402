"""The list of abstracts that a change of the guidelines affects, as the address narrows it."""

from collections.abc import Iterator
from urllib.parse import urlencode

from flask import request

from workbench.guidelines.affected import Affected, Earlier
from workbench.site.paging import requested_page

ROWS_A_PAGE = 20
CONTEXT_CHARACTERS = 50


class RelabellingList:
    def __init__(self, affected: Affected) -> None:
        ids = request.args.getlist("cause") if "narrowed" in request.args else None
        self.affected = affected
        self.ticked = affected.ticked(ids)
        self.without = request.args.getlist("without", type=int)
        self.keys = affected.chosen(ids, request.args.get("words", ""), self.without)
        self.page = requested_page()
        self.has_more = len(self.keys) > self.page * ROWS_A_PAGE

    @property
    def rows(self) -> Iterator[tuple[Earlier, str, str, str]]:
        """Each abstract with the wording that brought it here, between its neighbours; or else with its opening."""
        for key in self.keys[(self.page - 1) * ROWS_A_PAGE : self.page * ROWS_A_PAGE]:
            found = self.affected.abstracts[key]
            start, end = next(filter(None, (self.affected.places[cause].get(key) for cause in self.ticked)), (0, 0))
            first = max(found.text.rfind(" ", 0, max(start - CONTEXT_CHARACTERS, 0)), start - 2 * CONTEXT_CHARACTERS, 0)
            last = end + (CONTEXT_CHARACTERS if end else 2 * CONTEXT_CHARACTERS)
            before = ("…" if first else "") + found.text[first:start]
            yield found, before, found.text[start:end], found.text[end:last] + ("…" if last < len(found.text) else "")

    def address(self, **changes: object) -> str:
        return "?" + urlencode({**request.args.to_dict(flat=False), **changes}, doseq=True)
