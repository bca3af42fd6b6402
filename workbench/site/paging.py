"""The page number in an address."""

from urllib.parse import urlencode

from flask import request

from guidelines.errors import UserError

LAST_PAGE = 10**9
PAGE_SIZE = 50


def requested_page() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), LAST_PAGE)


def page_bounds(size: int = PAGE_SIZE) -> tuple[int, int]:
    """The requested page as the two ends of a slice."""
    return (requested_page() - 1) * size, requested_page() * size


def page_address(page: int) -> str:
    return "?" + urlencode({**request.args.to_dict(flat=False), "page": page}, doseq=True)


def arguments_without(*names: str) -> dict[str, str]:
    """Those of the address that are not empty."""
    if repeated := [name for name, values in request.args.lists() if len(values) > 1]:
        raise UserError(f"The address gives {repeated[0]} more than once. Keep one of them.")
    return {name: value for name, value in request.args.items() if value.strip() and name not in names}
