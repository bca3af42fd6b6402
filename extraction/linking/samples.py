"""Which sample each value was measured on. Each candidate is scored by the evidence for it, and the best one wins."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.linking.lists import sample_runs
from extraction.linking.names import Link
from extraction.sentence import Number, Sample, Sentence
from guidelines.ontology import Role

EARLIER_MENTIONS = 16
"""How far back "the membranes" may point."""

WEIGHTS = {
    # What the candidate is, and how the text speaks of it.
    "polymer": 0.0,
    "class": -0.6,
    "monomer": -3.5,
    "material": -3.5,
    "mentions": 0.5,
    "mixture": 0.4,
    "acts": 0.8,
    "ingredient": -1.8,
    "medium": -3.0,
    "reference": -2.0,
    # In another sentence.
    "earlier": -1.5,
    "sentences back": -0.6,
    "mentions back": -0.3,
    "had last value": 1.0,
    "later": -5.0,
    # In the value's sentence.
    "before": 1.5,
    "after": -0.8,
    "samples between": -0.6,
    "same place in list": 6.0,
    "follows value": 4.5,
    "follows values": 2.5,
    "opens bracket": 4.5,
    "owns name": 2.5,
    "same clause": 0.5,
    "aside": -2.5,
    "other side of comparison": -4.0,
    "same side of comparison": 2.0,
    "has own value": -2.5,
}
UNNAMED = -5.5
"""The score of "none of these", against which a lone weak candidate is doubted."""

_FORM = r"(?:films?|membranes?|devices?|cells?|blends?|(?:nano)?composites?|samples?|fib(?:er|re)s?|(?:co)?polymers?|\w*gels?)"
_ACTS = re.compile(
    rf" ?(?:[-–] ?)?(?:based|{_FORM}|exhibit|show|display|possess|ha[sd]\b|have|gave|give|achiev|reach|present)"
)
_INGREDIENT = re.compile(
    r" ?\)? ?(?:[-–] ?)?(?:units?|groups?|moiet|side|segments?|blocks?\b(?! co)|backbone|content|loading|rings?|cores?|bridge"
    r"|substrates?|supports?|electrodes?|layers?|as (?:an? |the )?(?:\w+ )?(?:additive|solvent|acceptor|catalyst|initiator|cross)"
    r"|additive|substitut|solvent|vapou?r|atmosphere|reference|treated|modified|doped|filled|containing|functionali)"
)
_ADDED = re.compile(r"(?:%|phr|\b(?:addition|incorporation|introduction|amount|content|presence) of|adding)(?: of)? $")
_REFERENCE = re.compile(
    r"(?:than|compar\w+ (?:to|with)|th(?:at|ose) of|\bvs ?\.?|versus|unlike|(?:similar|superior|relative) to|commercial(?:ly available)?)"
    r"(?: [a-z]+){0,3} $"
)
MEDIA = re.compile(
    r"(?i:water|air|nitrogen|argon|(?:m|)ethanol|isopropanol|acetone|acetonitrile|chloroform|toluene|xylene|hexane"
    r"|tetrahydrofuran|(?:o ?- ?|1,2 ?- ?)?(?:di)?chloro(?:benzene|methane)|(?:N, ?N ?- ?)?dimethyl ?(?:formamide|acetamide|sulfoxide)"
    r"|(?:1,8 ?- ?)?diiodooctane)|THF|DMF|DMAc|DMSO|NMP|(?:o ?- ?|O)?D?CB|DIO|CHCl.{0,5}|(?:N|O|H|CO|CH)[_{ ]*[24]\}?"
)
_WORDS = r"(?:(?!(?:and|while|whereas|but|which|than|compared|to|at)\b)(?:[a-z]+|[-AQ]) )"
_ASIDES = r"(?:\) )?(?:(?:at|under) (?:[a-z]+ ){0,4}(?:Q |temperature )(?:and Q )?)?(?:, respectively ,? ?)?"
_FOLLOWS = re.compile(rf"{_ASIDES}(?:(?:N )?(?:for|of|in(?= (?:the|neat|pure)| $)) {_WORDS}{{0,5}}|\( (?:for )?)")
_OBTAINED = re.compile(
    rf"{_ASIDES}(?:N )?(?:, )?(?:(?:was|were|is|are|be|been|can|could|has|have) ){{0,2}}(?:\w+ly )?"
    rf"(?:obtained|achieved|observed|found|measured|reached|recorded|reali[sz]ed|attained|reported|demonstrated|shown|exhibited) "
    rf"{_WORDS}{{1,9}}"
)
_MORE_VALUES = re.compile(
    r"(?:\) )?(?:,|and|, and|with|along with)(?: (?:an?|the|[a-z]+)){0,3}(?: N(?: of| =| \()?)?|to"
)
_OWNS = re.compile(rf"(?:values? )?(?:, N |and N |, and N )*(?:\w+ ){{0,2}}(?:of|for|in) {_WORDS}{{0,6}}")
_OPENS = re.compile(r"(?:(?:[a-z]+|-|A|Q) ){0,3}\(")
_CLAUSE_BREAK = re.compile(r";|\b(?:while|whereas|but|although)\b")
_IN_MIXTURE = re.compile(r"\b(?:blends?|mixtures?|composites?|copolymers?) (?:\w+ )?(?:of|from|between)(?: \w+)?$")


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
        self._traits: dict[Sample, dict[str, float]] = {}
        self._last: Sample | None = None
        self._has_polymer = any(sample.main.material.role in (Role.POLYMER, Role.CLASS) for sample in samples)

    def link(self, sentence: Sentence, links: Sequence[Link], earlier_lists: list[list[Sample]]) -> list[Choice]:
        listed = _pair_off(sentence, links, earlier_lists)
        follows = _followers(sentence, links)
        opens = {link: opener for link in links if (opener := _opener(sentence, link.value))}
        claimed = {sample: link for link, (sample, close) in follows.items() if close} | {
            s: k for k, s in opens.items()
        }
        elsewhere = self._elsewhere(sentence)
        choices = []
        for link in links:
            candidates = dict(elsewhere)
            for sample in sentence.samples:
                evidence = candidates[sample] = self._traits_of(sample) | _placement(sentence, link, sample)
                evidence.pop("reference", None)
                if link in follows and follows[link][0] is sample:
                    evidence["follows value" if follows[link][1] else "follows values"] = 1
                elif opens.get(link) is sample:
                    evidence["opens bracket"] = 1
                elif sample in claimed and claimed[sample].name.meaning.entries == link.name.meaning.entries:
                    evidence["has own value"] = 1
            if (paired := listed.get(link)) is not None:
                candidates[paired] = candidates.get(paired, self._traits_of(paired)) | {"same place in list": 1}
            choices.append(self._choose(candidates, paired))
        for link, choice in zip(links, choices, strict=True):
            if choice.sample and sentence.comparisons[link.value.position] < 0:
                self._last = choice.sample
        return choices

    def _choose(self, candidates: dict[Sample, dict[str, float]], listed: Sample | None) -> Choice:
        if not candidates:
            return Choice(None, 0.5)
        scores = {
            s: sum([WEIGHTS[name] * size for name, size in evidence.items()]) for s, evidence in candidates.items()
        }
        best = max(scores, key=scores.__getitem__)
        total = agreeing = 0.0
        for sample, score in scores.items():
            share = math.exp(score - scores[best])
            total += share
            agreeing += share * (sample.main.material is best.main.material)
        return Choice(best, agreeing / (total + math.exp(UNNAMED - scores[best])), listed)

    def _elsewhere(self, sentence: Sentence) -> dict[Sample, dict[str, float]]:
        """The latest earlier mention of each material; the first later one only when no polymer has been named."""
        first = bisect_left(self._starts, sentence.start)
        number = bisect_left(self._sentence_starts, sentence.start)
        found: dict[Sample, dict[str, float]] = {}
        seen = set()
        for sample in reversed(self._samples[max(first - EARLIER_MENTIONS, 0) : first]):
            traits = self._traits_of(sample)
            identity = (id(sample.main.material), "reference" in traits or "ingredient" in traits)
            if identity not in seen:
                back = number - bisect_left(self._sentence_starts, sample.start + 1) + 1
                evidence = {"earlier": 1, "sentences back": math.log(back or 1), "mentions back": math.log1p(len(seen))}
                if self._last and self._last.main.material is sample.main.material:
                    evidence["had last value"] = 1
                found[sample] = traits | evidence
                seen.add(identity)
        if not any("polymer" in evidence or "class" in evidence for evidence in found.values()):
            following = bisect_left(self._starts, sentence.end)
            for sample in self._samples[following : following + 4]:
                found[sample] = self._traits_of(sample) | {"later": 1}
        return found

    def _traits_of(self, sample: Sample) -> dict[str, float]:
        if sample not in self._traits:
            text, material = self._text, sample.main.material
            lead = text[max(sample.start - 45, 0) : sample.start].lower()
            written = text[sample.main.start : sample.main.end]
            traits = self._traits[sample] = {"mentions": math.log(len(material.mentions))}
            traits[material.role.value if self._has_polymer else "polymer"] = 1
            if len(sample.parts) > 1 or ":" in written or "/" in written:
                traits["mixture"] = 1
            if MEDIA.fullmatch(written):
                traits["medium"] = 1
            elif _INGREDIENT.match(text, sample.end) or _ADDED.search(lead[-22:]):
                traits["ingredient"] = 1
            elif _ACTS.match(text, sample.end) or lead.endswith("based on "):
                traits["acts"] = 1
            if _REFERENCE.search(lead):
                traits["reference"] = 1
        return self._traits[sample]


def _placement(sentence: Sentence, link: Link, sample: Sample) -> dict[str, float]:
    value = link.value
    first, last = sorted((sample.position, value.position))
    between = sentence.words[first + 1 : last]
    evidence: dict[str, float] = {"before" if first == sample.position else "after": 1}
    evidence["samples between"] = math.log1p(between.count("M"))
    if not _CLAUSE_BREAK.search(" ".join(between)):
        evidence["same clause"] = 1
    if sentence.is_aside(sample, value):
        evidence["aside"] = 1
    ours, theirs = sentence.comparisons[value.position], sentence.comparisons[sample.position]
    if ours != theirs:
        evidence["other side of comparison"] = 1
    elif ours >= 0:
        evidence["same side of comparison"] = 1
    name = link.name
    if sentence.start <= name.start and name.position < sample.position < value.position and "V" not in between:
        if _OWNS.fullmatch(sentence.outside_brackets(name, sample) + " "):
            evidence["owns name"] = 1
    return evidence


def _followers(sentence: Sentence, links: Sequence[Link]) -> dict[Link, tuple[Sample, bool]]:
    """The sample named after each value ("5 MPa for PS"), and whether it stands right after it."""
    found: dict[Link, tuple[Sample, bool]] = {}
    following: Link | None = None
    for link in reversed(links):
        value = link.value
        sample = next((sample for sample in sentence.samples if sample.position > value.position), None)
        if sample and sample.position - value.position < 24:
            gap = sentence.outside_brackets(value, sample) + " "
            if _FOLLOWS.fullmatch(gap.lstrip()):
                found[link] = sample, True
            elif _OBTAINED.fullmatch(gap):
                found[link] = sample, False
        if link not in found and following in found and following is not None:
            same_side = sentence.comparisons[value.position] == sentence.comparisons[following.value.position]
            if same_side and _MORE_VALUES.fullmatch(sentence.outside_brackets(value, following.value)):
                found[link] = (
                    found[following][0],
                    found[following][1] and link.run == following.run and not value.becomes,
                )
        following = link
    return found


def _opener(sentence: Sentence, value: Number) -> Sample | None:
    """The sample whose bracket the value stands in: "Nafion (0.09 S/cm)"."""
    bracket = sentence.brackets[value.position]
    sample = next((sample for sample in reversed(sentence.samples) if sample.position < bracket), None)
    return sample if sample and _OPENS.fullmatch(sentence.stretch(sample.position + 1, bracket + 1)) else None


def sample_lists(sentence: Sentence) -> list[list[Sample]]:
    return [run for run in sample_runs(sentence, sentence.samples) if len(run) > 1]


def _pair_off(sentence: Sentence, links: Sequence[Link], earlier_lists: list[list[Sample]]) -> dict[Link, Sample]:
    """Several values of one property go with as many listed samples, in order."""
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
        groups.setdefault(link.name, []).append(link)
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
            chosen = min(reversed(before), key=lambda run: run[0].main.material.role not in (Role.POLYMER, Role.CLASS))
        else:
            chosen = next((run for run in reversed(earlier_lists) if len(run) == len(slots)), [])
        place = 0
        for link in group if chosen else ():
            paired.setdefault(link, chosen[min(place, len(chosen) - 1)])
            place += not link.value.becomes
    return paired
