"""The page number in an address."""

from urllib.parse import urlencode

from flask import request

LAST_PAGE = 10**9


def requested_page() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), LAST_PAGE)


def page_address(page: int) -> str:
    return "?" + urlencode({**request.args.to_dict(flat=False), "page": page}, doseq=True)
