"""Which sample each value was measured on. Each candidate is scored by the evidence for it, and the best one wins."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.linking.lists import sample_lists
from extraction.linking.names import Link
from extraction.linking.traits import FORM, POLYMERIC, form_of, traits_of
from extraction.properties import name_key
from extraction.sentence import Name, Number, Sample, Sentence
from guidelines.ontology import Role

EARLIER_MENTIONS = 16
"""How far back "the membranes" may point."""

WEIGHTS = {
    # What the candidate is, and how the text speaks of it.
    "polymer": -0.6,
    "class": -0.6,
    "monomer": -4.8,
    "material": -4.5,
    "mentions": 0.35,
    "named like a polymer": 1.2,
    "auxiliary": -3.0,
    "subject": 0.8,
    "second of two": -0.9,
    "neat filler": 2.0,
    "mixture": 0.4,
    "acts": 0.8,
    "ingredient": -1.8,
    "medium": -3.0,
    "absent": -8.0,
    "reference": -2.0,
    # In another sentence.
    "earlier": -1.5,
    "sentences back": -0.9,
    "mentions back": -0.3,
    "had last value": 1.0,
    "same form": 2.0,
    "later": -5.0,
    # In the value's sentence.
    "before": 1.5,
    "after": -0.8,
    "samples between": -0.6,
    "same place in list": 8.0,
    "follows value": 4.5,
    "follows values": 2.5,
    "opens bracket": 4.5,
    "owns name": 2.5,
    "owns name directly": 2.0,
    "filler owns name": 3.0,
    "same clause": 0.5,
    "aside": -2.5,
    "other side of comparison": -4.0,
    "same side of comparison": 2.0,
    "has own value": -2.5,
}
UNNAMED = -5.5
"""The score of "none of these", against which a lone weak candidate is doubted."""

_WORDS = r"(?:(?!(?:and|while|whereas|but|which|than|compared|to|at)\b)(?:[a-z]+|[-AQ]) )"
_ASIDES = r"(?:\) )?(?:(?:at|under) (?:[a-z]+ ){0,4}(?:Q |temperature )(?:and Q )?)?(?:, respectively ,? ?)?"
_FOLLOWS = re.compile(rf"{_ASIDES}(?:(?:N )?(?:for|of|in(?= (?:the|neat|pure)| $)) {_WORDS}{{0,5}}|\( (?:for )?)")
_OBTAINED = re.compile(
    rf"{_ASIDES}(?:N )?(?:, )?(?:(?:was|were|is|are|be|been|can|could|has|have) ){{0,2}}(?:\w+ly )?"
    r"(?:obtained|achieved|observed|found|measured|reached|recorded|reali[sz]ed|attained|reported|demonstrated|shown) "
    rf"{_WORDS}{{1,9}}"
)
_MORE_VALUES = re.compile(r"(?:\) )?(?:,|and|, and|with|along with)(?: [a-z]+){0,3}(?: N(?: of| =| \()?)?|to")
_OWNS = re.compile(rf"(?:values? )?(?:, N |and N |, and N )*(?:\w+ ){{0,2}}(?:of|for|in) {_WORDS}{{0,6}}")
_OPENS = re.compile(r"(?:(?:[a-z]+|[-AQ]) ){0,3}\(")
_CLAUSE_BREAKS = frozenset({";", "while", "whereas", "but", "although"})
_IN_MIXTURE = re.compile(r"\b(?:blends?|mixtures?|composites?|copolymers?) (?:\w+ )?(?:of|from|between)(?: \w+)?$")

Evidence = dict[str, float]


@dataclass(slots=True)
class Choice:
    sample: Sample | None
    certainty: float
    listed: Sample | None = None
    """The item of a list that the value is paired with. It may be a filler rather than the main material."""


class SampleLinker:
    """For one abstract, whose sentences come in order."""

    def __init__(self, text: str, samples: list[Sample], sentence_starts: list[int]) -> None:
        self._text, self._samples, self._sentence_starts = text, samples, sentence_starts
        self._starts = [sample.start for sample in samples]
        self._traits: dict[Sample, Evidence] = {}
        self._last: Sample | None = None
        self._has_polymer = any(sample.main.material.role in POLYMERIC for sample in samples)

    def link(self, sentence: Sentence, links: Sequence[Link], earlier_lists: list[list[Sample]]) -> list[Choice]:
        listed = _pair_off(sentence, links, earlier_lists)
        ties = _ties(sentence, links)
        elsewhere = {} if self._has_subject(sentence, links[0].value) else self._elsewhere(sentence)
        choices = []
        for link in links:
            candidates = dict(elsewhere)
            for sample in sentence.samples:
                candidates[sample] = self._traits_of(sample) | _placement(sentence, link, sample)
                candidates[sample].pop("reference", None)
            for other, (sample, tie) in ties.items():
                is_rival = tie != "follows values" and other.name.meaning.entries == link.name.meaning.entries
                if other is link:
                    # In "98% for NaCl" the salt is what was separated, not what was measured.
                    is_solute = "material" in candidates[sample] and "neat filler" not in candidates[sample]
                    candidates[sample][tie] = tie == "opens bracket" or not is_solute
                elif is_rival and ties.get(link, (None,))[0] is not sample:
                    candidates[sample]["has own value"] = 1
            paired = listed.get(link)
            if paired and (paired.main.material.role in POLYMERIC or not self._is_addition(sentence, paired)):
                candidates[paired] = candidates.get(paired, self._traits_of(paired)) | {"same place in list": 1}
            choices.append(choose(candidates, paired))
        for link, choice in zip(links, choices, strict=True):
            if choice.sample and not sentence.compared[link.value.position]:
                self._last = choice.sample
        return choices

    def _has_subject(self, sentence: Sentence, value: Number) -> bool:
        """Whether the sentence names its polymer so plainly that no other sentence need be read."""
        for sample in sentence.samples[:2]:
            if sample.position < value.position and not sentence.compared[sample.position]:
                traits = self._traits_of(sample)
                if "polymer" in traits and "named like a polymer" in traits and "acts" in traits:
                    return True
        return False

    def _is_addition(self, sentence: Sentence, sample: Sample) -> bool:
        """Whether a list of fillers or monomers says what the polymer holds, and is not itself measured."""
        run = next((run for run in sample_lists(sentence) if sample in run), [sample])
        is_measured = sentence.before(run[0], 3).endswith(("N of", "N of the", "pure", "pristine"))
        return self._has_polymer and not is_measured and all(one.main.material.role not in POLYMERIC for one in run)

    def _elsewhere(self, sentence: Sentence) -> dict[Sample, Evidence]:
        """The latest earlier mentions of each material, and later ones only when no polymer has been named yet."""
        first = bisect_left(self._starts, sentence.start)
        number = bisect_left(self._sentence_starts, sentence.start)
        form = FORM.search(sentence.stretch(0, 8))
        found: dict[Sample, Evidence] = {}
        seen = set()
        for sample in reversed(self._samples[max(first - EARLIER_MENTIONS, 0) : first]):
            traits = self._traits_of(sample)
            same_form = form is not None and form_of(self._text, sample) == form[1]
            identity = (id(sample.main.material), "reference" in traits or "ingredient" in traits, same_form)
            if identity not in seen:
                back = number - bisect_left(self._sentence_starts, sample.start + 1) + 1
                found[sample] = traits | {
                    "earlier": 1,
                    "sentences back": math.log(back or 1),
                    "mentions back": math.log1p(len(seen)),
                    "same form": same_form,
                    "had last value": self._last is not None and self._last.main.material is sample.main.material,
                }
                seen.add(identity)
        if not any(sample.main.material.role in POLYMERIC for sample in found):
            following = bisect_left(self._starts, sentence.end)
            for sample in self._samples[following : following + 4]:
                found[sample] = self._traits_of(sample) | {"later": 1}
        return found

    def _traits_of(self, sample: Sample) -> Evidence:
        if sample not in self._traits:
            self._traits[sample] = traits_of(self._text, sample, self._has_polymer)
        return self._traits[sample]


def choose(candidates: dict[Sample, Evidence], listed: Sample | None) -> Choice:
    """The certainty is the best material's share of a softmax over the candidates and "none of these"."""
    if not candidates:
        return Choice(None, 0.5)
    scores = {sample: sum([WEIGHTS[name] * size for name, size in e.items()]) for sample, e in candidates.items()}
    best = max(scores, key=scores.__getitem__)
    total = agreeing = 0.0
    for sample, score in scores.items():
        share = math.exp(score - scores[best])
        total += share
        agreeing += share * (sample.main.material is best.main.material)
    return Choice(best, agreeing / (total + math.exp(UNNAMED - scores[best])), listed)


def _placement(sentence: Sentence, link: Link, sample: Sample) -> Evidence:
    value, name = link.value, link.name
    first, last = sorted((sample.position, value.position))
    between = sentence.words[first + 1 : last]
    evidence: Evidence = {"before" if first == sample.position else "after": 1}
    evidence["samples between"] = math.log1p(between.count("M"))
    if _CLAUSE_BREAKS.isdisjoint(between):
        evidence["same clause"] = 1
    if sentence.is_aside(sample, value):
        evidence["aside"] = 1
    if sentence.compared[value.position] != sentence.compared[sample.position]:
        evidence["other side of comparison"] = 1
    elif sentence.compared[value.position]:
        evidence["same side of comparison"] = 1
    if sentence.start <= name.start and name.position < sample.position and not _has_values(sentence, name, sample):
        gap = sentence.outside_brackets(name, sample)
        if _OWNS.fullmatch(gap + " ") and ("V" not in between or "N" not in between):
            evidence["owns name"] = 1
            evidence["owns name directly"] = gap in ("of", "of the")
            evidence["filler owns name"] = gap in ("of", "of the") and sample.main.material.role is Role.MATERIAL
    return evidence


def _has_values(sentence: Sentence, name: Name, sample: Sample) -> bool:
    return "V" in sentence.words[name.position : sample.position]


def _ties(sentence: Sentence, links: Sequence[Link]) -> dict[Link, tuple[Sample, str]]:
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
    bracket = sentence.brackets[value.position]
    sample = next((sample for sample in reversed(sentence.samples) if sample.position < bracket), None)
    if sample is None or (sentence.compared[sample.position] and not sentence.compared[value.position]):
        return None
    return sample if _OPENS.fullmatch(sentence.stretch(sample.position + 1, bracket + 1)) else None


def _pair_off(sentence: Sentence, links: Sequence[Link], earlier_lists: list[list[Sample]]) -> dict[Link, Sample]:
    """Several values of one property go with as many listed samples, in order."""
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
            chosen = next((run for run in reversed(earlier_lists) if len(run) == len(slots)), [])
        place = 0
        for link in group if chosen else ():
            paired.setdefault(link, chosen[min(place, len(chosen) - 1)])
            place += not link.value.becomes
    return paired
