"""Which sample each value was measured on. Each candidate is scored by the evidence for it, and the best one wins."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.linking.elements import Compounds
from extraction.linking.lists import sample_lists
from extraction.linking.names import Link
from extraction.linking.ties import direct_ties, ownership, pair_off
from extraction.linking.traits import FORM, POLYMERIC, form_of, traits_of
from extraction.sentence import Number, Sample, Sentence
from guidelines.ontology import Role

EARLIER_MENTIONS = 16
"""How far back "the membranes" may point."""

WEIGHTS = {
    # What the candidate is, and how the text speaks of it.
    "polymer": -0.6,
    "class": -0.6,
    "monomer": -5.5,
    "material": -5.5,
    "mentions": 0.35,
    "named like a polymer": 1.2,
    "auxiliary": -3.0,
    "subject": 0.8,
    "second of two": -0.9,
    "neat filler": 3.0,
    "mixture": 0.4,
    "acts": 0.8,
    "ingredient": -1.8,
    "medium": -3.0,
    "absent": -8.0,
    "reference": -2.0,
    # Where names are formulae.
    "named first": 1.0,
    "element": -1.5,
    "constituent": -4.0,
    "part of a compound": -9.0,
    "beside the sample": -2.5,
    "background": -2.0,
    # In another sentence.
    "earlier": -1.5,
    "sentences back": -0.9,
    "mentions back": -0.3,
    "had last value": 1.0,
    "same form": 2.0,
    "later": -4.0,
    # In the value's sentence.
    "before": 1.5,
    "after": -0.8,
    "samples between": -0.6,
    "same place in list": 8.0,
    "follows value": 4.5,
    "follows values": 2.5,
    "opens bracket": 4.5,
    "has outer value": 2.5,
    "described by name": 2.5,
    "owns name": 2.5,
    "owns name directly": 2.0,
    "filler owns name": 4.0,
    "same clause": 0.5,
    "aside": -2.5,
    "other side of comparison": -4.0,
    "same side of comparison": 2.0,
    "has own value": -2.5,
}
UNNAMED = -5.5
"""The score of "none of these", against which a lone weak candidate is doubted."""

_CLAUSE_BREAKS = frozenset({";", "while", "whereas", "but", "although"})
_BOTH = re.compile(r"(?:^|[,;] |\b(?:that|for|in|while|whereas|and|but|N of|values? of) )both(?: [a-z]+| -){0,3}$")
"""Not "a blend of both" or "filled with both", which name one sample."""

Evidence = dict[str, float]


@dataclass(slots=True)
class Choice:
    sample: Sample | None
    certainty: float
    listed: Sample | None = None
    """The item of a list that the value is paired with. It may be a filler rather than the main material."""
    sharers: Sequence[Sample] = ()
    """The samples of "both A and B", which have the value in common."""


class SampleLinker:
    """For one abstract, whose sentences come in order."""

    def __init__(self, text: str, samples: list[Sample], sentence_starts: list[int], are_formulae: bool) -> None:
        self._text, self._sentence_starts = text, sentence_starts
        self._traits: dict[Sample, Evidence] = {}
        self._last: Sample | None = None
        self._has_polymer = any(sample.main.material.role in POLYMERIC for sample in samples)
        self._compounds = Compounds(text, samples) if are_formulae and not self._has_polymer else None
        self._samples = list(filter(self._compounds.carries_over, samples)) if self._compounds else samples
        """Those that may have a value in another sentence."""
        self._first_start = samples[0].start if samples else 0
        self._starts = [sample.start for sample in self._samples]

    def link(self, sentence: Sentence, links: Sequence[Link], earlier_lists: list[list[Sample]]) -> list[Choice]:
        listed = pair_off(sentence, links, earlier_lists, is_any_material=self._compounds is not None)
        listed |= {link: link.value.sample for link in links if link.value.sample}
        ties = direct_ties(sentence, links)
        elsewhere = {} if self._has_subject(sentence, links[0].value) else self._elsewhere(sentence)
        choices: list[Choice] = []
        hosts: dict[int, Sample] = {}  # By where a bracket after a value would open: "7% (FF = 0.6)".
        for link in links:
            candidates = dict(elsewhere)
            for sample in sentence.samples:
                candidates[sample] = self._traits_of(sample) | _placement(sentence, link, sample)
                candidates[sample].pop("reference", None)
                if self._compounds:  # Nearness outweighs order, and with no polymer nothing is a filler.
                    candidates[sample] |= {"named first": 0, "filler owns name": 0}
            for other, (sample, tie) in ties.items():
                is_rival = tie != "follows values" and other.name.meaning.entries == link.name.meaning.entries
                if other is link:
                    # In "98% for NaCl" the salt is what was separated, not what was measured.
                    is_solute = "material" in candidates[sample] and "neat filler" not in candidates[sample]
                    candidates[sample][tie] = tie == "opens bracket" or not is_solute
                elif is_rival and ties.get(link, (None,))[0] is not sample:
                    candidates[sample]["has own value"] = 1
            bracket = sentence.brackets[link.value.position]
            if (host := hosts.get(bracket)) and host in candidates and not sentence.compared[link.value.position]:
                candidates[host] = candidates[host] | {"has outer value": 1}
            paired = listed.get(link)
            if paired and (paired.main.material.role in POLYMERIC or not self._is_addition(sentence, paired)):
                candidates[paired] = candidates.get(paired, self._traits_of(paired)) | {"same place in list": 1}
            choices.append(_choose(candidates, paired, may_decline=self._compounds is not None))
            if choices[-1].sample and not paired:
                choices[-1].sharers = self._sharers(sentence, links, link, choices[-1].sample)
            if choices[-1].sample:
                hosts[link.value.position + 1] = choices[-1].sample
        for link, choice in zip(links, choices, strict=True):
            if choice.sample and not sentence.compared[link.value.position] and not link.value.sample:
                self._last = choice.sample
        return choices

    def _sharers(self, sentence: Sentence, links: Sequence[Link], link: Link, sample: Sample) -> list[Sample]:
        if "both" not in sentence.words or sum(other.name is link.name for other in links) > 1:
            return []
        pair = next((run for run in sample_lists(sentence) if sample in run and len(run) == 2), [])
        if not pair or not _BOTH.search(sentence.before(pair[0], 6)) or self._is_addition(sentence, pair[0]):
            return []
        one, other = (each.main.material for each in pair)
        return pair if one is not other and (one.role in POLYMERIC) == (other.role in POLYMERIC) else []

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
        seen: set[tuple[int, bool, bool]] = set()
        earlier = self._samples[max(first - EARLIER_MENTIONS, 0) : first]
        for sample in reversed([one for one in earlier if one.main.material.role in POLYMERIC] or earlier):
            same_form = form is not None and form_of(self._text, sample) == form[1]
            if (id(sample.main.material), False, same_form) in seen:
                continue
            traits = self._traits_of(sample)
            identity = (id(sample.main.material), "reference" in traits or "ingredient" in traits, same_form)
            if identity not in seen:
                back = number - bisect_left(self._sentence_starts, sample.start + 1) + 1
                found[sample] = traits | {
                    "earlier": 1,
                    "sentences back": math.log(min(back or 1, 5)),
                    "mentions back": math.log1p(len(seen)),
                    "same form": same_form,
                    "background": self._compounds is not None and self._compounds.is_background(sample, sentence.start),
                    "had last value": self._last is not None and self._last.main.material is sample.main.material,
                }
                seen.add(identity)
        is_ruled_out = self._compounds and not found and self._first_start < sentence.start
        if not is_ruled_out and not any(sample.main.material.role in POLYMERIC for sample in found):
            following = bisect_left(self._starts, sentence.end)
            for sample in self._samples[following : following + 4]:
                found[sample] = self._traits_of(sample) | {"later": 1}
        return found

    def _traits_of(self, sample: Sample) -> Evidence:
        if sample not in self._traits:
            self._traits[sample] = traits_of(self._text, sample, self._has_polymer)
            if self._compounds:
                self._traits[sample] |= self._compounds.traits_of(sample)
        return self._traits[sample]


def _choose(candidates: dict[Sample, Evidence], listed: Sample | None, may_decline: bool) -> Choice:
    """The certainty is the best material's share of a softmax over the candidates and "none of these"."""
    if not candidates:
        return Choice(None, 0.5)
    scores = {sample: sum([WEIGHTS[name] * size for name, size in e.items()]) for sample, e in candidates.items()}
    best = max(scores, key=scores.__getitem__)
    if may_decline and scores[best] < UNNAMED:
        return Choice(None, 0.5)
    total = agreeing = 0.0
    for sample, score in scores.items():
        share = math.exp(score - scores[best])
        total += share
        agreeing += share * (sample.main.material is best.main.material)
    return Choice(best, agreeing / (total + math.exp(UNNAMED - scores[best])), listed)


def _placement(sentence: Sentence, link: Link, sample: Sample) -> Evidence:
    value = link.value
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
    if 1 < link.name.position - sample.position < 5 and sentence.after(sample, 1) in ("with", "having"):
        evidence["described by name"] = "M" not in between and "A" not in between
    if owns := ownership(sentence, link, sample):
        evidence["owns name"] = 1
        evidence["owns name directly"] = owns in ("of", "of the")
        evidence["filler owns name"] = owns in ("of", "of the") and sample.main.material.role is Role.MATERIAL
    return evidence
