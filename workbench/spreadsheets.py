"""Keeping users' text as text when a spreadsheet opens our CSV files."""

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_text(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from reading text as a formula. Numbers pass unchanged."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS) else cell
