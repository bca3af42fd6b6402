"""Where no label marks values, every number is a candidate, and only the sentence's grammar can vouch for one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from annotation.documents import Span
from extraction.linking.names import DIRECT, Link
from extraction.properties import PropertyIndex
from extraction.reading import entries_for, read
from extraction.sentence import Name, Number, Sentence
from extraction.units import written_units

_HEDGES = re.compile(
    r"(?:(?:^| )(?:about|approximately|approx|around|roughly|nearly|almost|only|just|ca|sim|[.~∼≈≃<>≤≥]|at least"
    r"|close to|(?:more|less|larger|smaller|greater) than))+$"
)
_TAKES_VALUE = re.compile(
    r"(?: ?\([^()]{1,20}\))?(?: values?)?(?: (?:of|is|was|are|were) | ?[=≈] ?)"
    r"(?:(?:about|around|approximately|only|up to|as (?:high|low) as) |[~∼≈] ?)?[-−]?\d"
)
_LINKS = re.compile(
    r"\b(?:is|was|are|were|be|being|becomes?|reach\w*|exceed\w*|remains?|equals?|spann?\w*|from|between|to|as|over|above|below"
    r"|range(?: of)?|(?:M|values?|order|magnitudes?|sizes?|widths?|maximum|minimum) of|\w+ed at|near)$"
)
_WITH_SYMBOL = re.compile(r"(?:(?:of|is|was|[,(]) )?(?!(?:and|or|but|with|while)$)[^\sV]{1,5}(?: _ \w+)? ?=?")
_IN_APPOSITION = re.compile(r"(?:(?:[a-z]+|[-M]) ){0,4}(?::|\((?:(?: [^\sV]{1,5}){1,3} =)?)|(?:\w+ ){0,2}at")
_OTHER_SUBJECT = re.compile(
    r"\b(?:while|whereas|but|and|with|[;,]) (?:the|an?|its|their) "
    r"(?!(?:\w+ ){0,2}(?:values?|one|M|magnitude|size|width)\b)"
    r"|\b(?:(?<!N )energ(?:y|ies)|features?|peaks?|errors?|mae|rmse|accuracy|shifts?|levels?|states?"
    r"|splitting|modes?|edge|emission|excitons?|photons?|barriers?|bandwidth|differences?|corrections?"
    r"|thickness|pressures?|fields?)\b|(?<!perform)(?:ivity|bility|ance|ness) \($"
)
_DESCRIBES_NAME = re.compile(r"(?:- )?(?:(?!and|or|with|at|of|in|to|the|while|but)[a-z]+)?|(?:for|as) (?:the|its)")
_CONTINUES = re.compile(
    r"(?:\b(?:to|and|or|vs|versus|than|M|M is|M was|compared with|values? of|\w+ one of)"
    r"|[,;(]|\b(?:it|that of M) \w+s)$"
)
_AMONG_ELEMENTS = re.compile(r"(?:\b(?!T[a-z])[A-Z][a-z],(?: and| or)?|\b(?:RE?|Ln) ?=) $")
"""Thulium is no melting temperature."""
_NOT_ITSELF = re.compile(
    r"(?:\b(?:in|sub|mid|mini|above|below)-|\b(?:shifts?|renormali[sz]ation) (?:of|in) (?:the |its )?)$",
    re.IGNORECASE,
)
"""Before a name: "in-gap states" and "the shift of the gap" have values that are not the gap's."""
_ONLY_DESCRIBES = re.compile(r" (?:renormali[sz]ation|variation|shift|difference|offset|error|accuracy|ratio)|-to-")
_AFTER_BARE_NUMBER = re.compile(r"[.,;)]|$|(?:and|at|for|in|with|is|was|which)\b")
_OFFSET = re.compile(r"(?:above|below|from|of) (?:the|its|their)\b(?! (?:\w+ ){0,2}M)|- (?:wide|thick|long)")


def narrowed(text: str, span: Span, index: PropertyIndex) -> Span:
    """The table's name within a longer one, as in "quasi-direct band gap width". One word is too little to go by."""
    if not index.meaning(text[span.start : span.end]).entries:
        for start, end in index.find(text, span.start, span.end):
            meaning = index.meaning(text[start:end])
            if meaning.entries and not (meaning.is_general or meaning.is_symbol):
                return replace(span, start=start, end=end)
    return span


def may_have_value(text: str, name: Name) -> bool:
    """A name that the table lacks may be a quality such as "metallic", unless its number follows it at once."""
    if _NOT_ITSELF.search(text, max(name.start - 28, 0), name.start) or _ONLY_DESCRIBES.match(text, name.end):
        return False
    if name.text in ("Tm", "Tc", "Pr") and _AMONG_ELEMENTS.search(text, max(name.start - 10, 0), name.start):
        return False
    return bool(name.meaning.entries) or (name.marked and bool(_TAKES_VALUE.match(text, name.end)))


def rule_out(numbers: Sequence[Number], names: Sequence[Name]) -> None:
    """A number whose unit suits none of the sentence's properties is no value, so no name is spent on it."""
    if all(name.meaning.entries for name in names):
        for number in numbers:
            if number.letter == "V" and not any(entries_for(name.meaning, number) for name in names):
                number.letter = "Q"


def stated_links(sentence: Sentence, links: Sequence[Link]) -> list[Link]:
    """Those whose value is said of its property, or is listed or compared with one that is."""
    kept: list[Link] = []
    for link in links:
        if not _has_right_unit(sentence, link) or _OFFSET.match(sentence.after(link.value, 5)):
            continue
        if _is_stated(sentence, link) or any(_continues(sentence, earlier, link) for earlier in kept[-4:]):
            kept.append(link)
    return kept


def _has_right_unit(sentence: Sentence, link: Link) -> bool:
    value, meaning = link.value, link.name.meaning
    if not meaning.entries:
        # Any other word after a bare number may be a unit that was not read.
        is_whole = written_units(value.unit) if value.unit else _AFTER_BARE_NUMBER.match(sentence.after(value, 1))
        describes_sample = sentence.after(value, 2).startswith(("M", "- M"))  # "the structure of 1T-TaS2"
        return bool(value.measures and not value.fault and is_whole and not describes_sample)
    entries = entries_for(meaning, value)
    return bool(entries) and (bool(value.unit) or not (entries[0].property.unit or value.fault))


def _is_stated(sentence: Sentence, link: Link) -> bool:
    name, value = link.name, link.value
    if value.position < name.position:
        return bool(name.meaning.entries and value.unit and _DESCRIBES_NAME.fullmatch(sentence.between(value, name)))
    gap = sentence.outside_brackets(name, value)
    if DIRECT.fullmatch(gap):
        return True
    if not name.meaning.entries or all(read(value, entry).flag for entry in entries_for(name.meaning, value)):
        return False
    gap = _HEDGES.sub("", gap)
    if _OTHER_SUBJECT.search(f"N {gap}") or (not value.unit and len(gap) > 40):
        return False
    return bool(_LINKS.search(gap) or (value.unit and (_WITH_SYMBOL.fullmatch(gap) or _IN_APPOSITION.fullmatch(gap))))


def _continues(sentence: Sentence, earlier: Link, link: Link) -> bool:
    if earlier.run == link.run or (earlier.value.sample and link.value.sample and earlier.name is link.name):
        return True
    if earlier.name is not link.name or not link.value.unit:
        return False
    gap = _HEDGES.sub("", sentence.outside_brackets(earlier.value, link.value))
    return "N" not in gap and not _OTHER_SUBJECT.search(gap) and bool(_CONTINUES.search(gap))
