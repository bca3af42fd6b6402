"""Telling values from changes ("by 12 °C", "35% higher"), and ranges from before-and-after pairs."""

import re
from functools import lru_cache
from itertools import pairwise

from annotation.quantities import Quantity
from annotation.quantities.units import is_share
from extraction.sentence import Number, Sentence
from extraction.units import written_units

_MOVES = (
    r"(?:increas|decreas|improv|enhanc|reduc|rais|ris|declin|boost|elevat|chang|promot|diminish|lessen|shift|doubl"
    r"|tripl|upgrad|deteriorat|degrad|switch|amplif|suppress|extend|deepen|drop|fall|jump|climb|grow|surg|decay|lift"
    r"|augment|strengthen|widen|depress|(?:up|down|red|blue)shift)(?:e|es|ed|ing|ped|ping|s|e?ments?|t?ions?|ied)?"
    r"|(?:lower|narrow)(?:s|ed|ing)|rose|risen|fell|fallen|grew|went|goes|gain(?:s|ed)?|cuts?"
)
_LAST_TREND = re.compile(
    r".*\b(?:(?:rang(?:e|es|ed|ing)|var(?:y|ies|ied|ying)|span\w*|tun(?:ed|able)|extending)"
    rf"|(?P<move>{_MOVES}))\b",
    re.IGNORECASE | re.DOTALL,
)
_MAKES_ADJECTIVE = re.compile(r"(?<![\w-])(?:(?:show|exhibit|display|possess)\w*|with|an?) $", re.IGNORECASE)
_FROM = re.compile(r"\bfrom\b(?:[^,;.]{0,28}| ca\. )$", re.IGNORECASE)
_BY = re.compile(r"\bby (?:about |around |nearly |over |up to |~ ?)?$", re.IGNORECASE)

_NOUNS = (
    r"(?:increase|decrease|increment|decrement|improvement|enhancement|reduction|rise|gain|shift|change|difference"
    r"|elevation|depression|decline|boost|(?:up|down|red|blue)shift)s?"
)
_LOOSE_NOUNS = rf"(?:{_NOUNS}|drops?|offsets?|deviations?|errors?)"
_HEDGES = (
    r"(?: (?:about|approximately|approx|ca|around|nearly|almost|roughly|over|only|just|some|up to|at least|[.~∼≈>]"
    r"|(?:more|less) than|as (?:much|high|large) as|a (?:factor|maximum) of|an average of|sim)){0,3}"
)
_OF_NAMES = (
    r"(?: (?:in|of) (?:(?:the|its|their|\w+al|\w+um) )?N(?: values?)?(?: (?:,|and|, and) N)*"
    r"(?: of (?:the )?\w+(?: [a-z]+)??)?)?"
)
_SUBJECT = r"(?: (?:of|the|and|M)){0,5}"
_CAUSES = r"(?:lower|rais|reduc|(?:in|de)creas|depress|shift)(?:s|es|ed)"
_CHANGE_BEFORE = re.compile(
    r"\b(?:(?<!characteri[sz]ed )by(?: between| from)?|factor of|(?:to|agree\w*) within"
    rf"|(?:N (?:difference|shift)s? (?:between|of|for)|(?:width|breadth) of (?:the )?N){_SUBJECT} (?:is|was|are|were)"
    rf"|{_CAUSES} (?:the |its )?N{_SUBJECT} as (?:much|high|large) as"
    rf"|{_LOOSE_NOUNS}(?:{_OF_NAMES} (?:was|is|were|are|reached|of|\(|=)|(?= up to| as))"
    r"|(?:(?:in|de)crease[sd]|improved|enhanced|reduced|dropped|rose|shifted|gained|depressed|lowered|raised)(?! up to)"
    rf"){_HEDGES}$"
)
_CHANGE_AFTER = re.compile(
    r"(?:- )?(?:times|folds?|x|orders? of|percentage points?|per (?:wt|mol|vol|each|A))\b"
    r"|(?:points? )?(?:higher|lower|greater|larger|smaller|more|less|better|stronger|weaker|faster|slower|stiffer"
    r"|tougher|deeper|wider|narrower|longer|shorter|improved|enhanced|(?:in|de)creased(?= N)"
    r"|(?:above|below|over|beyond|in excess of)"
    r" (?:that|those|(?:the |neat |pure )*M|(?:the|its|their) (?:\w+ ){0,2}(?:value|one))"
    rf"|(?:N |relative |(?:red|blue) (?:- )?)?{_LOOSE_NOUNS}|relative (?:loss|to))\b"
)
_CHANGE_WORD = re.compile(f"{_MOVES}|{_LOOSE_NOUNS}")
_RELATIVE_ERROR = re.compile(r"relative (?:errors?|deviations?)")
_OFF_A_TRANSITION = re.compile(r"(?:above|below) (?:(?:the|its|their) )?(?:\w+ )?N")
_LISTED = re.compile(r"(?:(?:in|for) (?:the )?[NM] )?(?:,|and|, and|or|/)(?: about| ~)?")
_NAMES_CHANGE = re.compile(rf"^(?:Δ|∆|delta) ?T ?_? ?\{{? ?[gmcd]\b|\b{_NOUNS}$|^{_NOUNS} (?:in|of)\b", re.IGNORECASE)
_BETWEEN_BOUNDS = re.compile(r"[<≤] \w+ [<≤]")
_MATERIAL_FOLLOWS = re.compile(r"(?:of )?M")
_LOADING = re.compile(r"\b(?:loadings?|M contents?|containing) ?(?:of|\(|was|is)?$")
_CONCENTRATION = re.compile(r"ppm|m?M|(?:m?g|m?mol)(?: ?/ ?[lL]|[ ·]?[lL]\^?-1)")
_SOLUTE_FOLLOWS = re.compile(r"(?:of )?(?:[MN]|(?:\w+ ){0,2}(?:solution|feed))")
_STATED = re.compile(r"N (?:of (?:the )?M )?(?:of|is|was|are|were|=)(?: about)?$")
"""Text with no number in it is kept as a value only in such a place. Elsewhere the span is a slip."""
_NAMED_SHIFT = re.compile(r"stokes|chemical|raman|phase change", re.IGNORECASE)


def is_before_and_after(sentence: str, quantity: Quantity) -> bool:
    """Whether two numbers are as in "rose from 5 to 9", rather than "ranged from 5 to 9"."""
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
    while (trend := _LAST_TREND.match(lead)) and trend["move"]:
        # Neither "shows improved clarity and" nor "with increasing time," says that the values moved.
        lead = lead[: trend.start("move")]
        if not (trend["move"].endswith(("ed", "ing")) and _MAKES_ADJECTIVE.search(lead[-16:])):
            return True
    return False


@lru_cache(maxsize=4096)
def names_a_change(name: str) -> bool:
    """As "ΔTg" and "Tg depression" do."""
    return bool(_NAMES_CHANGE.search(name)) and not _NAMED_SHIFT.match(name)


def settle_values(sentence: Sentence) -> list[Number]:
    """The sentence's values. Its changes become D, and bounds on both sides of a name become one range."""
    numbers = [number for number in sentence.numbers if number.letter != "A"]
    changes = {
        number for number in numbers if (number.letter == "V" or len(numbers) > 1) and _is_change(sentence, number)
    }
    listed = [pair for pair in pairwise(numbers) if _LISTED.fullmatch(sentence.between(*pair))] if changes else []
    for left, right in listed:
        by_its_lead = not _CHANGE_AFTER.match(sentence.after(left, 5))
        if left in changes and by_its_lead and (right.unit == left.unit or sentence.between(left, right) != ","):
            changes.add(right)
    for left, right in reversed(listed):
        borrows = left.measures and left.measures[-1].borrows_unit
        if right in changes and left.unit == right.unit and (borrows or sentence.between(left, right) != ","):
            changes.add(left)
    values: list[Number] = []
    for number in numbers:
        if number in changes:
            sentence.words[number.position] = number.letter = "D"
        elif number.letter == "V" and _is_amount(sentence, number):
            sentence.words[number.position] = number.letter = "A"
        elif number.letter == "V" and (number.measures or _STATED.search(sentence.before(number, 6))):
            if values and _BETWEEN_BOUNDS.fullmatch(sentence.between(values[-1], number)):
                _join_bounds(values.pop(), number)
            elif sentence.after(number, 2) in ("< N", "≤ N"):
                number.qualifier = "above"
            values.append(number)
    return values


def _is_change(sentence: Sentence, number: Number) -> bool:
    after = sentence.after(number, 5)
    if _OFF_A_TRANSITION.match(after) and number.unit in ("°C", "K", "°"):
        return True
    if _CHANGE_AFTER.match(after) or sentence.before(number, 1) == "±":
        return True
    if number.unit == "%" and _RELATIVE_ERROR.search(sentence.before(number, 40)):
        return True
    before = sentence.words[max(number.position - 12, 0) : number.position]
    return any(map(_may_open_change, before)) and bool(_CHANGE_BEFORE.search(" ".join(before)))


@lru_cache(maxsize=16384)
def _may_open_change(word: str) -> bool:
    return word in ("by", "factor", "within", "width", "breadth") or bool(_CHANGE_WORD.fullmatch(word))


def _is_amount(sentence: Sentence, number: Number) -> bool:
    """As are "5 wt% talc", "a loading of 5 wt%", "70/30" and "2 g/L NaCl solution", whatever their label."""
    if number.fault and len(number.measures) == 2:
        return sum(measure.number for measure in number.measures) == 100
    if is_share(number.unit):
        return bool(_MATERIAL_FOLLOWS.match(sentence.after(number, 2)) or _LOADING.search(sentence.before(number, 3)))
    return bool(_CONCENTRATION.fullmatch(number.unit) and _SOLUTE_FOLLOWS.match(sentence.after(number, 4)))


def _join_bounds(low: Number, high: Number) -> None:
    if low.measures and high.measures:
        high.start, high.measures, high.qualifier = low.start, (low.measures[0], high.measures[-1]), None
