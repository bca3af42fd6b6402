"""Spans as a file or another tool gives them, before anything about them is trusted."""

from dataclasses import dataclass

NO_LABEL = "(no label)"


class BadOffsets(ValueError):
    """The message is a clause that says what is wrong, for the caller to put a place in front of."""


@dataclass(frozen=True, slots=True)
class Mark:
    start: object
    end: object
    label: str
    quote: str | None = None
    """What the offsets should point at, where the source says so reliably."""

    def stretch(self, text: str) -> tuple[int, int] | None:
        """The offsets without edge spaces; None if there is nothing else."""
        start, end = checked_offsets(self.start, self.end, text)
        marked = text[start:end]
        if self.quote is not None and marked.split() != self.quote.split():
            raise BadOffsets(f"offsets {start} to {end} point at {marked[:60]!r}, not at {self.quote[:60]!r}")
        start += len(marked) - len(marked.lstrip())
        return (start, start + len(marked.strip())) if marked.strip() else None


def checked_offsets(start: object, end: object, text: str) -> tuple[int, int]:
    first, last = whole_number(start), whole_number(end)
    if first is None or last is None:
        raise BadOffsets(f"offsets {start!r} to {end!r} are not whole numbers")
    if not 0 <= first < last <= len(text):
        raise BadOffsets(f"offsets {first} to {last} are impossible in a text of {len(text)} characters")
    return first, last


def whole_number(value: object) -> int | None:
    # Data frames write 12 as 12.0, and spreadsheets as "12".
    digits = str(value).removesuffix(".0")
    return int(digits) if digits.removeprefix("-").isdecimal() and len(digits) < 20 else None
