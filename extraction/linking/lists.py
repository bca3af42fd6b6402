"""Coordinated items, which "respectively" pairs off by their order."""

import re
from collections.abc import Sequence
from typing import TypeVar

from extraction.sentence import Item, Name, Number, Sample, Sentence
from guidelines.ontology import Role

Listed = TypeVar("Listed", bound=Item)

_STOP = r"(?!(?:was|were|is|are|has|had|have|with|than|to|for|while|which|whereas|in|at|by|as)\b)"
_AND = r"(?:,|and|, and|or|/|as well as|&)"
_NAME_GAP = re.compile(rf"(?:(?:values?|levels?|energy|at Q) ){{0,2}}{_AND}(?: {_STOP}[a-z]+| -){{0,3}}")
_MODIFIER = rf"(?:{_STOP}[a-z]+|[-AQ])"
_SAMPLE_GAP = re.compile(rf"(?:(?:{_MODIFIER}|(?:with|containing) A(?: \w+)?) ){{0,3}}{_AND}(?: {_MODIFIER}){{0,3}}")
_HOLDS = re.compile(r"(?:[a-z]+ )?(?:with|containing)(?: A(?: of)?)?")
_VALUE_GAP = re.compile(
    r"(?:\) )?(?:(?:at|@) Q )?(?:[,;/]|and|[,;] and|or|to|vs(?: \.)?|versus)"
    r"(?: (?:about|approximately|ca \.|[~∼≈(]|from|up to))*"
)


def runs(sentence: Sentence, items: Sequence[Listed], gap: re.Pattern[str]) -> list[list[Listed]]:
    """Items in brackets make runs of their own, and do not break the run around them."""
    found: list[list[Listed]] = []
    for item in items:
        for run in found[:-3:-1]:
            if item.position - run[-1].position < 30 and gap.fullmatch(sentence.outside_brackets(run[-1], item)):
                run.append(item)
                break
        else:
            found.append([item])
    return found


def name_lists(sentence: Sentence) -> list[list[Name]]:
    return [run for run in runs(sentence, sentence.names, _NAME_GAP) if len(run) > 1]


def sample_lists(sentence: Sentence) -> list[list[Sample]]:
    lists = [run for run in runs(sentence, sentence.samples, _SAMPLE_GAP) if len(run) > 1]
    for run in lists:
        # "PA6 with 30% glass and neat PA66" lists the two polymers.
        if run[0].main.material.role is Role.MATERIAL and run[1].main.material.role is Role.POLYMER:
            host = sentence.samples[sentence.samples.index(run[0]) - 1]
            if _HOLDS.fullmatch(sentence.between(host, run[0])):
                run[0] = host
    return lists


def value_runs(sentence: Sentence, values: Sequence[Number]) -> list[list[list[Number]]]:
    """Runs of slots. A slot holds one value, or a before-and-after pair."""
    found: list[list[list[Number]]] = []
    for value in values:
        for run in found[:-3:-1]:
            last = run[-1][-1]
            if last.becomes is value:
                run[-1].append(value)
                break
            leaves_bracket = sentence.brackets[last.position] > sentence.brackets[value.position]
            if (
                not leaves_bracket
                and value.position - last.position < 30
                and _VALUE_GAP.fullmatch(sentence.outside_brackets(last, value))
            ):
                run.append([value])
                break
        else:
            found.append([[value]])
    return found
