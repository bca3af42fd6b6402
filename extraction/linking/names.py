"""Which property each value measures."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.quantities.units import is_share
from extraction.changes import names_a_change
from extraction.conditions import is_condition, is_setting
from extraction.linking.lists import name_lists
from extraction.reading import entries_for, fitting, is_compound, is_other_property, read
from extraction.sentence import Name, Number, Sentence
from extraction.units import written_units

FARTHEST = 7.0
"""The cost beyond which a value is left without a property."""

_FILLER = (
    r"(?:of|is|was|are|were|=|:|\(|,|~|∼|≈|[<>≥≤$]|about|approximately|around|ca|\.|only|up|to|as|high|low|values?|reach\w*"
    r"|rang\w+|from|between|in|the|be|found|above|below|over|near|nearly|than|more|less|higher|lower|equal|similar|close|can|M)"
)
DIRECT = re.compile(rf"(?:{_FILLER}(?: |$)){{0,9}}|\( (?:\S+ ){{1,2}}=|\( =")
_PREDICATE = re.compile(r"[^NV]*\b(?:is|was|are|were|to be|reache[sd])(?: [a-z~]+)?")
_NAME_FOLLOWS = re.compile(
    r"(?:(?:of|in|for|as) (?:the |its |their )?|\( )?(?:(?!and|or|with|at|while|but)[a-z]+(?: |$))?"
)
_SAME_AGAIN = re.compile(r"M|\b(?:that|those|it|to|than|with|while|whereas|for|at)\b|^\W*$")
_POINTS_BACK = frozenset({"it", "they", "value", "values"})
_MAIN_VERB = re.compile(r"(?:, )?(?:is|was|are|were)\b")
_OBLIQUE = re.compile(r"\b(?:from|using|via|by)(?: (?:the|their|its|N|and|[a-z]+al)){0,4}$")
_AT = re.compile(r"\bat (?:an?|the)(?: \w+)?$")
_VARIED = re.compile(
    r"\b(?:as|when)(?: the)?(?: [a-zM]+)? # (?:(?:was|is) )?(?:(?:in|de)crease|rais|rose|rise|var[iy])"
    r"|\bwith (?:(?:in|de)creasing|(?:an?|the) (?:in|de)crease (?:in|of))(?: the)?(?: [a-zM]+)? # (?:from|to)"
)
"""With # in the name's place."""
_HAS_OWN_VALUE = re.compile(r"(?:values? )?(?:of|=|\(|was|is|as high as|up to) (?:about |~ )?[VQD]")


@dataclass(slots=True, eq=False)
class Link:
    value: Number
    name: Name
    certainty: float
    run: int
    """Values that are listed together share this."""


def link_names(sentence: Sentence, runs: list[list[list[Number]]], earlier: Sequence[Name]) -> list[Link]:
    """`earlier` holds the names of the sentence before, for a value whose own sentence has none that fits."""
    links: list[Link] = []
    lists = name_lists(sentence) if any(len(run) > 1 for run in runs) else []
    for index, run in enumerate(runs):
        paired = _pair_off(sentence, run, lists, links) if len(run) > 1 else None
        if not paired and len(run) > 2 and any(len(slot) > 1 for slot in run):
            # In "from A and B to C and D", it is not B that becomes C.
            singles = [[value] for slot in run for value in slot]
            run = singles if (paired := _pair_off(sentence, singles, lists, links)) else run
        for place, slot in enumerate(run):
            for value in slot:
                if paired and not is_condition(sentence, value, paired[place], named_before=False):
                    links.append(Link(value, paired[place], 0.97, index))
                elif link := _nearest(sentence, value, links, index) or _carried_over(sentence, value, earlier, index):
                    links.append(link)
    links = [link for link in links if not (names_a_change(link.name.text) or _is_varied(sentence, link))]
    return sorted(links, key=lambda link: link.value.position)


def _is_varied(sentence: Sentence, link: Link) -> bool:
    """Whether a quantity that the table lacks was chosen, not measured: "as the fluence rose to", "at a dose of"."""
    name = link.name
    if name.meaning.entries or name.start < sentence.start or not 0 < link.value.position - name.position < 8:
        return False
    if _AT.search(sentence.before(name, 3)):
        return not fitting(name.meaning.related, link.value.unit)
    return bool(_VARIED.search(f"{sentence.before(name, 6)} # {sentence.after(name, 2)}"))


def _pair_off(
    sentence: Sentence, run: list[list[Number]], lists: list[list[Name]], links: list[Link]
) -> list[Name] | None:
    first, last = run[0][0], run[-1][-1]
    named = [name for name in sentence.names if name.position < first.position]
    options = [
        names for names in lists if named and names[-1] in named[-2:] and not sentence.is_aside(names[-1], first)
    ]
    options += [names for names in lists if 0 < names[0].position - last.position < (5 if named else 12)]
    if links and (not named or named[-1].position < links[-1].value.position):
        # "A Tg of 60 °C and a Tm of 170 °C, against 55 and 150 °C for …"
        options.append(list(dict.fromkeys(link.name for link in links)))
    for names in options:
        if _OBLIQUE.search(sentence.before(names[0], 4)) and names[0] is not sentence.names[0]:
            continue
        names = names[-len(run) :]
        if len(names) < 2 or len(run) % len(names):
            continue
        repeats = len(run) // len(names)
        orders = [names * repeats, [name for name in names for _ in range(repeats)]]
        orders = [order for order in orders if all(map(_may_measure, order, (slot[-1] for slot in run)))]
        if orders:
            return min(orders, key=lambda order: _spread(order, run))
    return None


def _may_measure(name: Name, value: Number) -> bool:
    return _agreement(name, value) >= 0 or not value.unit


def _spread(order: list[Name], run: list[list[Number]]) -> float:
    """How unlike the values of each name would be. It tells "A1, B1, A2, B2" from "A1, A2, B1, B2"."""
    total = 0.0
    latest: dict[Name, Number] = {}
    for name, (*_, value) in zip(order, run, strict=True):
        if (other := latest.get(name)) and other.measures and value.measures:
            ours, theirs = value.measures[0].number, other.measures[0].number
            total += (other.unit != value.unit) + abs(ours - theirs) / (abs(ours) + abs(theirs) or 1)
        latest[name] = value
    return total


def _agreement(name: Name, value: Number) -> int:
    """2 if the table says that the unit fits, 1 if it suggests so, 0 if it cannot tell, and -1 if not."""
    meaning = name.meaning
    if not meaning.entries:
        return int(bool(value.unit and fitting(meaning.related, value.unit)))
    if entries_for(meaning, value):
        return 2
    return 0 if is_other_property(meaning, value) else -1


def _nearest(sentence: Sentence, value: Number, links: list[Link], run: int) -> Link | None:
    """The name that costs least to reach. Distance, other names on the way and a doubtful unit all add to the cost."""
    taken = {link.name: link for link in links}
    before = [name for name in sentence.names if name.position < value.position][:-9:-1]
    after = [name for name in sentence.names if name.position > value.position][:3]
    options = []
    passed = 0.0
    for name in before + after:
        agreement = _agreement(name, value)
        if name.position < value.position:
            cost, direct = _cost_before(sentence, name, value)
            cost += passed
            passed += 0.9 * (agreement >= 0 and not sentence.is_aside(name, value))
        else:
            cost, direct = _cost_after(sentence, name, value, agreement)
            cost += after.index(name)
        other = taken.get(name)
        has_unlike_value = other is not None and not _alike(other.value, value)
        if other is not None and other.value.position < name.position < value.position:
            cost, direct = cost + 4, False
        elif other is not None and sentence.is_aside(name, value):
            cost += 4
        elif has_unlike_value:
            cost += 2 if agreement == 2 else 6
        elif other is not None and other is links[-1] and other.run == run:
            cost, direct = cost - 1.5, True
        elif other is not None and other.value.unit == value.unit and is_compound(value.unit) and agreement == 2:
            cost -= 1.5
        elif other is not None and not value.unit and not _SAME_AGAIN.search(sentence.between(other.value, value)):
            cost += 4
        if not (name.marked or name.meaning.entries) and any(_is_waiting(one, value, taken) for one in before):
            cost += 4
        cost += _cost_of_doubt(sentence, name, value, agreement, direct)
        if cost < FARTHEST:
            options.append((cost, name, has_unlike_value))
    for cost, name, has_unlike_value in sorted(options, key=lambda option: option[0]):
        if not is_condition(sentence, value, name, named_before=has_unlike_value):
            return Link(value, name, min(0.99, 0.97 - 0.07 * cost), run)
    return None


def _is_waiting(name: Name, value: Number, taken: dict[Name, Link]) -> bool:
    return name.marked and name not in taken and _agreement(name, value) > 0


def _cost_before(sentence: Sentence, name: Name, value: Number) -> tuple[float, bool]:
    """The cost of a name that precedes the value, and whether the one is stated directly of the other."""
    distance = value.position - name.position
    gap = sentence.outside_brackets(name, value) if distance < 16 else "…"
    direct = bool(DIRECT.fullmatch(gap))
    is_oblique = bool(_MAIN_VERB.match(gap) and _OBLIQUE.search(sentence.before(name, 5)))
    return min(distance, 30) * 0.08 + 2.5 * sentence.is_aside(name, value) - 1.5 * direct + 4 * is_oblique, direct


def _cost_after(sentence: Sentence, name: Name, value: Number, agreement: int) -> tuple[float, bool]:
    distance = name.position - value.position
    is_adjacent = distance == 1 and agreement == 2 and bool(value.unit) and sentence.after(name, 1) == "("
    if not is_adjacent and _HAS_OWN_VALUE.match(sentence.after(name, 6)):
        # "Compared with PS (100 °C), PC has a higher Tg (147 °C)"
        return (4.0 if agreement == 2 and sentence.compared[value.position] else math.inf), False
    if distance < 5 and _NAME_FOLLOWS.fullmatch(sentence.between(value, name)):
        return (-1.1 if distance == 1 else 0.8), True
    return 3.5 + min(distance, 30) * 0.08, False


def _cost_of_doubt(sentence: Sentence, name: Name, value: Number, agreement: int, direct: bool) -> float:
    if agreement < 0:
        is_said = is_compound(value.unit) and _PREDICATE.fullmatch(sentence.between(name, value))
        is_stated = name.marked and (direct or is_said or _lacks_only_unit(sentence, value))
        describes_sample = value.unit and sentence.is_aside(value, name) and "M" in sentence.between(name, value)
        return math.inf if not is_stated or describes_sample or value.unit == "%" else 3.5 if value.unit else 2.0
    cost = (1.0, 0.3, 0.0)[agreement] + 0.8 * (not name.marked)
    if direct:
        return cost
    if not value.unit or not (name.marked or agreement):
        cost += 1.5 if name.marked else 5.0
    if not agreement and (is_share(value.unit) or (name.meaning.related and is_setting(sentence, value))):
        cost += 5
    if not agreement and name.meaning.is_general:
        cost += 4 if _PREDICATE.fullmatch(sentence.between(name, value)) else 5.5
    if agreement == 2 and read(value, entries_for(name.meaning, value)[0]).flag:
        cost += 2.5
    return cost


def _lacks_only_unit(sentence: Sentence, value: Number) -> bool:
    return not value.unit and any(other.unit and other.position > value.position for other in sentence.numbers)


def _alike(left: Number, right: Number) -> bool:
    ours, theirs = written_units(left.unit), written_units(right.unit)
    if left.unit == right.unit or not left.unit:
        return True
    return bool(right.unit and ours and theirs) and ours[0].dimension == theirs[0].dimension


def _carried_over(sentence: Sentence, value: Number, earlier: Sequence[Name], run: int) -> Link | None:
    if not value.unit or (value.unit == "%" and _POINTS_BACK.isdisjoint(sentence.words[:3])):
        return None
    fits = [name for name in earlier if name.marked and entries_for(name.meaning, value)]
    if not fits or is_condition(sentence, value, None, named_before=False):
        return None
    if read(value, entries_for(fits[-1].meaning, value)[0]).flag:
        return None
    return Link(value, fits[-1], 0.6, run)
