"""The numbers of a sentence: which are values, which are changes, and which ranges are really before and after."""

import re
from collections.abc import Sequence
from itertools import pairwise

from annotation.documents import Span
from annotation.quantities import Measure, Quantity, find_quantities
from annotation.quantities.plain import PlainText
from annotation.quantities.units import is_share
from extraction.mentions import trimmed
from extraction.sentence import Item, Number, Sentence
from extraction.units import written_units

_MOVES = (
    r"(?:increas|decreas|improv|enhanc|reduc|rais|ris|declin|boost|elevat|chang|promot|diminish|lessen|shift|doubl"
    r"|tripl|upgrad|narrow|widen|deteriorat|degrad|switch|amplif|suppress|extend|deepen|lower|drop|fall|jump|climb"
    r"|grow|surg|decay|lift|augment|strengthen|depress|upshift|downshift)(?:e|es|ed|ing|ped|ping|s|e?ments?|t?ions?)?"
    r"|rose|risen|fell|fallen|grew|went|goes|gain(?:s|ed)?|(?:red|blue)shift\w*"
)
_TREND = re.compile(
    rf"\b(?:(?P<spread>rang(?:e|es|ed|ing)|var(?:y|ies|ied|ying)|span\w*|tun(?:ed|able)|extending)|(?!lower\b|narrow\b)(?:{_MOVES}))\b",
    re.IGNORECASE,
)
_FROM = re.compile(r"\bfrom\b[^,;.]{0,28}$|\bfrom ca\. $", re.IGNORECASE)
_BY = re.compile(r"\bby (?:about |around |nearly |over |up to |~ ?)?$", re.IGNORECASE)
_HEDGES = (
    r"(?: (?:about|approximately|approx|ca|around|nearly|almost|roughly|over|only|just|some|up to|at least|\.|~|∼|≈|>"
    r"|(?:more|less) than|as (?:much|high|large) as|a (?:factor|maximum) of|an average of|\$|\\ sim|\\ approx)){0,3}"
)
_NOUNS = (
    r"(?:increase|decrease|increment|decrement|improvement|enhancement|reduction|rise|drop|gain|shift|change|difference"
    r"|elevation|depression|decline|boost|(?:up|down|red|blue)shift|offset|deviation|error)s?"
)
_CHANGE_BEFORE = re.compile(
    rf"(?:(?<!characterized )(?<!characterised )\bby|\bfactor of|\bwithin(?= ±)"
    rf"|\b{_NOUNS}(?: (?:in|of) (?:(?:the|its|their|\w+al|\w+um) )?N(?: values?)?(?: (?:,|and|, and) N)*"
    rf"(?: of (?:the )?M)?)?(?: (?:was|is|were|are|reached|of|by|\(|=))"
    rf"|\b{_NOUNS}(?= (?:up to|as))|\b(?:in|de)creas(?:ed|es)(?! up to)|\b(?:improved|enhanced|reduced|dropped|rose|shifted)(?! up to)"
    rf"){_HEDGES}$"
)
_CHANGE_AFTER = re.compile(
    rf"(?:- )?(?:times|folds?|x|orders? of)\b|(?:(?:percentage )?points? )?(?:higher|lower|greater|larger|smaller|more|less"
    rf"|better|stronger|weaker|faster|slower|stiffer|tougher|deeper|wider|narrower|longer|shorter|improved|enhanced"
    rf"|(?:in|de)creased(?= N)|(?:above|below|over|beyond) (?:that|those|N|(?:the|its|their) (?:\w+ )?[NM]|(?:neat|pure) M)"
    rf"|(?:N |relative |(?:red|blue) (?:- )?)?{_NOUNS})\b"
)
_LISTED = re.compile(r"(?:,|and|, and|or|/)(?: about| ~)?")
_VAGUE = re.compile(r"\d|\b(?:several|few|tens|hundreds?|thousands?|millions?|zero|one|two|three|five|ten|unity)\b")
_NOT_A_UNIT = re.compile(
    r"\W*(?:$|(?:a|an|and|as|at|by|for|from|in|is|of|on|or|the|to|v[se]\w*|was|which|with|when)\b)"
)


def read_numbers(
    text: str, start: int, end: int, named: Sequence[Item], values: Sequence[Span] | None, amounts: Sequence[Span]
) -> list[Number]:
    """Spans only point at quantities, which are read from the text, since spans often miss a sign or a unit.

    With `values` None, every quantity is a candidate.
    """
    masked = text[start:end]
    for item in named:  # The digits of "Nafion 117" and "5% weight loss" are not quantities.
        masked = masked[: item.start - start] + "§" * (item.end - item.start) + masked[item.end - start :]
    numbers = []
    for quantity in find_quantities(masked):
        numbers += _numbers(masked, quantity, start)
    for number in numbers:
        if _touching(amounts, number):
            number.letter = "A"
        elif span := _touching(values or (), number):
            number.letter, number.score = "V", span.score
            if not number.unit and span.end > number.end and not _touches_other(span, number, numbers):
                _take_unknown_unit(text, number, span)
        elif is_share(number.unit):
            number.letter = "A"
        elif values is None:
            number.letter = "V"
    _spread_along_lists(numbers)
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

    if len(quantity.measures) == 1 or quantity.fault or not _is_pair(sentence, quantity):
        return [number(quantity.measures, quantity.qualifier)]
    first, second = number(quantity.measures[:1], quantity.qualifier), number(quantity.measures[1:], None)
    first.becomes = second
    return [first, second]


def _is_pair(sentence: str, quantity: Quantity) -> bool:
    """ "Rose from 5 to 9" is two values, and "ranged from 5 to 9" one range."""
    first, second = quantity.measures
    ours, theirs = written_units(first.unit), written_units(second.unit)
    if first.unit and second.unit and not {unit.dimension for unit in ours} & {unit.dimension for unit in theirs}:
        return first.unit != second.unit
    if "to" not in sentence[first.end : second.start]:
        return False
    lead = sentence[max(quantity.list_start - 200, 0) : quantity.list_start]
    if _BY.search(lead[-16:]):
        return not first.borrows_unit
    if not _FROM.search(lead[-34:]):
        return False
    trends = list(_TREND.finditer(lead))
    return bool(trends) and not trends[-1]["spread"] and not re.search(r"ing\b", _participle(trends[-1], lead))


def _participle(trend: re.Match[str], lead: str) -> str:
    """ "With increasing X, values from 5 to 9" tells nothing about the values."""
    return trend[0] if "," in lead[trend.end() :] else ""


def _touching(spans: Sequence[Span], number: Number) -> Span | None:
    for span in spans:
        if span.start < number.end and number.start < span.end:
            return span
    return None


def _touches_other(span: Span, number: Number, numbers: list[Number]) -> bool:
    return any(number.end <= other.start < span.end for other in numbers)


def _take_unknown_unit(text: str, number: Number, span: Span) -> None:
    end = trimmed(text, span)[1]
    rest = PlainText(text, number.end, max(end, number.end)).text.strip()
    if not _NOT_A_UNIT.match(rest) and not _CHANGE_AFTER.match(rest.lstrip("-")):
        number.unit, number.end = rest, end


def _spread_along_lists(numbers: list[Number]) -> None:
    """In "5, 7 and 9 MPa", a span on any number marks them all."""
    pairs = [
        (left, right)
        for left, right in pairwise(numbers)
        if left.list_start == right.list_start and left.unit == right.unit and (left.unit or left.becomes)
    ]
    for marked, other in [*pairs, *((right, left) for left, right in reversed(pairs))]:
        if marked.letter != "Q" and other.letter == "Q":
            other.letter, other.score = marked.letter, marked.score * 0.95


def _unread(text: str, span: Span) -> list[Number]:
    start, end = trimmed(text, span)
    written = text[start:end]
    if start and text[start - 1].isalpha() and (found := find_quantities(written)) and found[0].start == 0:
        number = _numbers(written, found[0], start)[0]  # Run into the word before it: "of5 MPa".
        number.letter, number.score = "V", span.score
        return [number]
    if not _VAGUE.search(written.lower()) or "_" in written:
        return []
    return [Number(start, end, span.score, letter="V", measures=(), unit="", fault="no number could be read")]


def settle_values(sentence: Sentence) -> list[Number]:
    """The sentence's values, without its changes, and with bounds on both sides of a name made one range."""
    changes: set[Number] = set()
    numbers = sentence.numbers
    if not any(number.letter == "V" for number in numbers):
        return []
    for number in numbers:
        if number.letter != "A" and _is_change(sentence, number):
            changes.add(number)
    listed = [pair for pair in pairwise(numbers) if _LISTED.fullmatch(sentence.between(*pair))]
    for left, right in listed:
        if left in changes and (right.unit == left.unit or _CHANGE_BEFORE.search(sentence.before(left, 14))):
            changes.add(right)
    for left, right in reversed(listed):
        if (right in changes and left.unit == right.unit and sentence.between(left, right) != ",") or (right in changes and left.measures and left.measures[-1].borrows_unit):
            changes.add(left)
    values = []
    for number in numbers:
        if number in changes:
            sentence.words[number.position] = number.letter = "D"
        elif number.letter == "V":
            if values and sentence.between(values[-1], number) in ("< N <", "≤ N ≤", "< N ≤", "≤ N <"):
                _join_bounds(values.pop(), number)
            elif sentence.after(number, 2) in ("< N", "≤ N"):
                number.qualifier = "above"
            values.append(number)
    return values


def _is_change(sentence: Sentence, number: Number) -> bool:
    return bool(_CHANGE_AFTER.match(sentence.after(number, 5)) or _CHANGE_BEFORE.search(sentence.before(number, 14)))


def _join_bounds(low: Number, high: Number) -> None:
    if low.measures and high.measures:
        high.start, high.measures, high.qualifier = low.start, (low.measures[0], high.measures[-1]), None
