"""The numbers of a sentence, and which of them the spans mark as values or amounts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from annotation.documents import Span
from annotation.quantities import Measure, Quantity, find_quantities
from annotation.quantities.grammar import UNJOINED
from annotation.quantities.plain import PlainText
from annotation.quantities.units import is_share
from extraction.changes import is_before_and_after
from extraction.mentions import trimmed
from extraction.sentence import Item, Number

_CITATION = re.compile(r"(?:^% \d+|\d\d,\d\d)$")
_DIGIT = re.compile(r"[0-9]")
_NOT_A_UNIT = re.compile(
    r"\W*(?:$|(?:an?|and|a[st]|by|for|from|i[ns]|o[fnr]|the|to|v[se]\w*|was|which|with|when|times|fold|orders?|x"
    r"|(?:high|low)er|percentage|respectively)\b)"
)
_SETTING_OF_FIRST = re.compile(r"\bfrom [-−~]?\d(?:(?! to ).)* at $")
_RESPECTIVELY = re.compile(r"(?: at [^,]{1,15})? ?,? respectively")


def read_numbers(
    text: str, start: int, end: int, named: Sequence[Item], values: Sequence[Span] | None, amounts: Sequence[Span]
) -> list[Number]:
    """Spans only point at quantities, which are read from the text, since spans often miss a sign or a unit.

    With `values` None, every quantity is a candidate.
    """
    masked = text[start:end]
    for item in named:  # The digits of "Nafion 117" and "5% weight loss" are not quantities.
        if _DIGIT.search(text, item.start, item.end):
            masked = masked[: item.start - start] + "§" * (item.end - item.start) + masked[item.end - start :]
    numbers = []
    for quantity in find_quantities(masked):
        if quantity.fault == UNJOINED:  # A span on only one of them shows that the other is a citation or the like.
            marked = [m for m in quantity.measures if _touching(values or (), m.start + start, m.end + start)]
            quantity = replace(quantity, measures=tuple(marked), fault=None) if len(marked) == 1 else quantity
        numbers += _numbers(masked, quantity, start)
    for number in numbers:
        if _touching(amounts, number.start, number.end):
            number.letter = "A"
        elif (span := _touching(values or (), number.start, number.end)) and not _is_citation(number, span, numbers):
            number.letter, number.score = "V", span.score
            if not number.unit and span.end > number.end and not _touches_other(span, number, numbers):
                _take_unknown_unit(text, number, span)
        elif is_share(number.unit):
            number.letter = "A"
        elif values is None:
            number.letter = "V"
    _spread_along_lists(text, numbers)
    for span in values or ():
        if not any(number.start < span.end and span.start < number.end for number in numbers):
            numbers += _unread(text, span)
    return numbers


def _numbers(sentence: str, quantity: Quantity, shift: int) -> list[Number]:
    def number(measures: tuple[Measure, ...], qualifier: str | None) -> Number:
        return Number(
            measures[0].start + shift,
            measures[-1].end + shift,
            letter="Q",
            measures=measures,
            unit=measures[-1].unit or measures[0].unit,
            qualifier=qualifier,
            fault=quantity.fault,
            list_start=quantity.list_start,
        )

    if len(quantity.measures) == 1 or quantity.fault:
        return [number(quantity.measures, quantity.qualifier)]
    first, second = number(quantity.measures[:1], quantity.qualifier), number(quantity.measures[1:], None)
    joiner = sentence[first.end - shift : second.start - shift]
    if (
        " at " in sentence
        and _SETTING_OF_FIRST.search(sentence[max(quantity.start - 60, 0) : quantity.start])
        and " to " in joiner
    ):
        # In "from 3.2 at 20 to 2.9 at 80 °C", the two numbers in the middle have nothing to do with each other.
        first = number((quantity.measures[0].alone(),), None)
        second.list_start = second.start
        return [first, second]
    if is_before_and_after(sentence, quantity):
        first.becomes = second
        return [first, second]
    is_list = "and" in joiner and sentence.count("between") == 1
    if is_list and _RESPECTIVELY.match(sentence, quantity.end):
        return [first, second]
    return [number(quantity.measures, quantity.qualifier)]


def _touching(spans: Sequence[Span], start: int, end: int) -> Span | None:
    for span in spans:
        if span.start < end and start < span.end:
            return span
    return None


def _is_citation(number: Number, span: Span, numbers: list[Number]) -> bool:
    """A bare number that a span takes in after its value: "4.7 eV 15"."""
    return not number.unit and any(
        other.unit and span.start < other.end <= number.start and other.list_start != number.list_start
        for other in numbers
    )


def _touches_other(span: Span, number: Number, numbers: list[Number]) -> bool:
    return any(number.end <= other.start < span.end for other in numbers)


def _take_unknown_unit(text: str, number: Number, span: Span) -> None:
    end = trimmed(text, span)[1]
    rest = PlainText(text, number.end, max(end, number.end)).text.strip()
    if not _NOT_A_UNIT.match(rest):
        number.unit, number.end = rest, end


def _spread_along_lists(text: str, numbers: list[Number]) -> None:
    """In "5, 7 and 9 MPa", a span on any number marks them all."""
    pairs = [
        (left, right)
        for left, right in pairwise(numbers)
        if left.list_start == right.list_start and left.unit == right.unit and (left.unit or left.becomes)
    ]
    for marked, other in [*pairs, *((right, left) for left, right in reversed(pairs))]:
        if (
            marked.letter != "Q"
            and other.letter == "Q"
            and not _CITATION.search(text[max(other.start - 2, 0) : other.end])
        ):
            other.letter, other.score = marked.letter, marked.score * 0.95


def _is_prose(written: str) -> bool:
    """As in "is up-shifted", where a span marks a trend and not a value."""
    return written.endswith("ed") and not written.startswith("not ")


def _unread(text: str, span: Span) -> list[Number]:
    start, end = trimmed(text, span)
    written = text[start:end]
    if start and text[start - 1].isalpha() and (found := find_quantities(written)) and found[0].start == 0:
        number = _numbers(written, found[0], start)[0]  # Run into the word before it: "of5 MPa".
        number.letter, number.score = "V", span.score
        return [number]
    if start >= end or "_" in written or _is_prose(written):
        return []
    return [Number(start, end, span.score, letter="V", measures=(), unit="", fault="no number could be read")]
