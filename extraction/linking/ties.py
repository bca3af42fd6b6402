"""Constructions that tie a value to a sample: "5 MPa for PS", "PS (5 MPa)", "the Tg of PS" and parallel lists."""

import re
from collections.abc import Sequence

from extraction.linking.lists import sample_lists
from extraction.linking.names import Link
from extraction.linking.traits import POLYMERIC
from extraction.properties import name_key
from extraction.sentence import Number, Sample, Sentence

_WORDS = r"(?:(?!(?:and|while|whereas|but|which|than|compared|to|at)\b)(?:[a-z]+|[-AQ]) )"
_ASIDES = r"(?:\) )?(?:(?:at|under) (?:[a-z]+ ){0,4}(?:Q |temperature )(?:and Q )?)?(?:, respectively ,? ?)?"
_FOLLOWS = re.compile(
    rf"{_ASIDES}(?:(?:N )?(?:for|of|in(?= (?:the|neat|pure)| $)) {_WORDS}{{0,5}}|\( (?:for |[a-z]+ , )?)"
)
_OBTAINED = re.compile(
    rf"{_ASIDES}(?:N )?(?:, )?(?:(?:was|were|is|are|be|been|can|could|has|have) ){{0,2}}(?:\w+ly )?"
    r"(?:obtained|achieved|observed|found|measured|reached|recorded|reali[sz]ed|attained|reported|demonstrated|shown) "
    rf"{_WORDS}{{1,9}}"
)
_MORE_VALUES = re.compile(r"(?:\) )?(?:,|and|, and|with|along with)(?: [a-z]+){0,3}(?: N(?: of| =| \()?)?|to")
_OWNS = re.compile(rf"(?:values? )?(?:, N |and N |, and N )*(?:\w+ ){{0,2}}(?:of|for|in) {_WORDS}{{0,6}}")
_OPENS = re.compile(r"(?:(?:[a-z]+|[-AQ]) ){0,3}\(")
_ANNOUNCES = re.compile(
    r"(?:[(;] |th(?:at|ose) (?:of|for) (?:\w+ )?(?=M (?:is|was)))M(?P<after> (?:[:,]|is|was)(?: only)?)$"
)
_IN_MIXTURE = re.compile(r"\b(?:blends?|mixtures?|composites?|copolymers?) (?:\w+ )?(?:of|from|between)(?: \w+)?$")

_POINTERS = {"former": 0, "latter": 1}
LOOKS_BACK = frozenset({"respectively", *_POINTERS})
"""Words that may refer to a list of samples in an earlier sentence."""


def ownership(sentence: Sentence, link: Link, sample: Sample) -> str | None:
    """The words that make the sample the owner of the value's name, such as "of the"; None if it is not."""
    name = link.name
    if name.start < sentence.start or name.position > sample.position:
        return None
    between = sentence.words[sample.position : link.value.position]
    if "V" in sentence.words[name.position : sample.position] or ("V" in between and "N" in between):
        return None
    gap = sentence.outside_brackets(name, sample)
    return gap if _OWNS.fullmatch(gap + " ") else None


def direct_ties(sentence: Sentence, links: Sequence[Link]) -> dict[Link, tuple[Sample, str]]:
    """The sample that the grammar ties to each value: "5 MPa for PS", or "PS (5 MPa)"."""
    found: dict[Link, tuple[Sample, str]] = {}
    following: Link | None = None
    for link in reversed(links if sentence.samples else ()):
        value = link.value
        sample = next((sample for sample in sentence.samples if sample.position > value.position), None)
        if sample and sample.position - value.position < 24:
            gap = sentence.outside_brackets(value, sample) + " "
            if _FOLLOWS.fullmatch(gap.lstrip()):
                found[link] = sample, "follows value"
            elif _OBTAINED.fullmatch(gap):
                found[link] = sample, "follows values"
        if link not in found and (opener := _opener(sentence, value)):
            found[link] = opener, "opens bracket"
        elif link not in found and following and following in found and found[following][1] != "opens bracket":
            same_side = sentence.compared[value.position] == sentence.compared[following.value.position]
            if same_side and _MORE_VALUES.fullmatch(sentence.outside_brackets(value, following.value)):
                is_listed = link.run == following.run and not value.becomes
                found[link] = found[following] if is_listed else (found[following][0], "follows values")
        following = link
    return found


def _opener(sentence: Sentence, value: Number) -> Sample | None:
    if announced := _ANNOUNCES.search(sentence.before(value, 8)):
        position = value.position - announced["after"].count(" ") - 1
        return next(sample for sample in sentence.samples if sample.position == position)
    bracket = sentence.brackets[value.position]
    sample = next((sample for sample in reversed(sentence.samples) if sample.position < bracket), None)
    if sample is None or (sentence.compared[sample.position] and not sentence.compared[value.position]):
        return None
    return sample if _OPENS.fullmatch(sentence.stretch(sample.position + 1, bracket + 1)) else None


def _pointed_at(sentence: Sentence, links: Sequence[Link], lists: list[list[Sample]]) -> dict[Link, Sample]:
    """ "The former" and "the latter" of the last two samples that were listed."""
    found = {}
    for link in links:
        position = link.value.position
        words = sentence.words[position + 1 : position + 4] if sentence.after(link.value, 1) == "for" else []
        pointer = next((word for word in [*words, *sentence.words[position::-1]] if word in _POINTERS), None)
        if pointer and (pairs := [run for run in lists if len(run) == 2 and run[1].start < link.value.start]):
            found[link] = pairs[-1][_POINTERS[pointer]]
    return found


def pair_off(
    sentence: Sentence, links: Sequence[Link], earlier_lists: list[list[Sample]], is_any_material: bool
) -> dict[Link, Sample]:
    """Several values of one property go with as many listed samples, in order.

    An earlier sentence's list must be of polymers, unless `is_any_material` and it says "respectively".
    """
    if not _POINTERS.keys().isdisjoint(sentence.words):
        return _pointed_at(sentence, links, [*earlier_lists, *sample_lists(sentence)])
    if len(links) < 2:
        return {}
    respectively = "respectively" in sentence.words
    lists = [
        run for run in sample_lists(sentence) if respectively or not _IN_MIXTURE.search(sentence.before(run[0], 4))
    ]
    if not lists and not earlier_lists:
        return {}
    groups: dict[object, list[Link]] = {}
    for link in links:
        groups.setdefault((link.name, link.run), []).append(link)
    for link in links if respectively else ():
        groups.setdefault(name_key(link.name.full_text), []).append(link)
    paired: dict[Link, Sample] = {}
    for group in groups.values():
        slots = [link for link in group if not link.value.becomes]
        first, last = group[0].value, group[-1].value
        options = [run for run in lists if len(run) == len(slots)]
        after = [run for run in options if run[0].position > last.position]
        before = [run for run in options if run[0].position < first.position]
        if after and (not before or _FOLLOWS.fullmatch(sentence.outside_brackets(last, after[0][0]) + " ")):
            chosen = after[0]
        elif before:
            chosen = min(reversed(before), key=lambda run: run[0].main.material.role not in POLYMERIC)
        else:
            fits = [
                run
                for run in earlier_lists
                if len(run) == len(slots)
                and (run[0].main.material.role in POLYMERIC or (is_any_material and respectively))
            ]
            chosen = fits[-1] if fits else []
        place = 0
        for link in group if chosen else ():
            paired.setdefault(link, chosen[min(place, len(chosen) - 1)])
            place += not link.value.becomes
    return paired
