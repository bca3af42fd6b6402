"""Names that their sentence completes: the "CO2" of "CO2 and O2 permeability", or "90% of its initial capacity"."""

import re
from dataclasses import replace

from extraction.properties import PropertyIndex
from extraction.sentence import Name

_FORMULA = r"(?:[ni]-)?(?:[A-Z][a-z]?(?: ?_? ?\{?[0-9₀-₉]{1,2}\}?)?){1,5}(?: ?\^ ?\{?\d? ?[-+]\}?)?"
_SPECIES = (
    r"(?:(?i:nitrogen|oxygen|hydrogen|helium|methane|carbon dioxide|(?:iso-?|n-)?butane|propane|water|m?ethanol)"
    r"|[A-Z][a-z]? ?\^?\{?\d? ?\+\}?(?: ions?)?"
    rf"|He|Ar|NaCl|KCl|LiCl|(?=[A-Za-z-]{{0,4}}[A-Zaegl] ?_? ?\{{?[2-9₂-₉])(?![TMEPDKRG] ?_?\{{?\d){_FORMULA})"
)
_ANALYTE = re.compile(rf"{_SPECIES}(?P<pair> ?/ ?{_SPECIES})?")
_WORD = re.compile(r"[\w'’-]+")
_LISTED_BEFORE = re.compile(r"(?<![\w'’-])(?P<words>(?:[\w'’-]+, )*[\w'’-]+),? and $")
_RETAINED = re.compile(r"% of (?:(?:its|the|their) )?(?:initial|original) $")
_OF_PROCESS = re.compile(r" (?:rates?|kinetics|behaviou?rs?|mechanisms?)\b")
_OF_PAIR = re.compile(r"(?:perm)?selectivit(?:y|ies)|separation factors?", re.IGNORECASE)
_OF_ONE = re.compile(
    r"\b(?:permeabilit(?:y|ies)|permeances?|flux(?:es)?|rejections?|uptakes?|diffusivit(?:y|ies))\b", re.IGNORECASE
)


def complete_names(index: PropertyIndex, text: str, start: int, end: int, names: list[Name]) -> list[Name]:
    """A gas or a salt takes the nearest word for what was measured, and is dropped if there is none."""
    completed: list[Name] = []
    for name in (_last_of_list(index, text, name) for name in names):
        completed += _sharing_its_head(index, text, max(start, completed[-1].end if completed else 0), name)
        if _is_process(text, name):
            continue
        analyte = None if name.meaning.entries or len(name.text) > 40 else _ANALYTE.fullmatch(name.text)
        if _RETAINED.search(text[max(name.start - 32, 0) : name.start]):
            full_text = f"{name.full_text} retention"
            completed.append(replace(name, full_text=full_text, meaning=index.meaning(full_text)))
        elif analyte is None:
            completed.append(name)
        elif heads := list((_OF_PAIR if analyte["pair"] else _OF_ONE).finditer(text, start, end)):
            head = min(heads, key=lambda head: max(head.start() - name.end, name.start - head.end()))
            full_text = f"{name.text} {head[0]}"
            completed.append(replace(name, full_text=full_text, meaning=index.meaning(full_text), head=head.span()))
    return completed


def _last_of_list(index: PropertyIndex, text: str, name: Name) -> Name:
    """Where one span takes in such a list, its last name, from which the others are found again."""
    if " and " not in name.text:
        return name
    tail = name.text.rpartition(" and ")[2]
    last = replace(name, start=name.end - len(tail), text=tail, full_text=tail, meaning=index.meaning(tail))
    others = _sharing_its_head(index, text, name.start, last)
    return last if others and others[0].start == name.start else name


def _sharing_its_head(index: PropertyIndex, text: str, start: int, name: Name) -> list[Name]:
    """The "tensile" of "tensile and flexural strengths", where the table lists it with that last word."""
    if " " not in name.text or not (listed := _LISTED_BEFORE.search(text, max(start, name.start - 60), name.start)):
        return []
    names: list[Name] = []
    for word in reversed(list(_WORD.finditer(text, *listed.span("words")))):
        full_text = f"{word[0]} {name.text.rpartition(' ')[2]}"
        meaning = index.meaning(full_text)
        if not meaning.entries or meaning.entries in (
            name.meaning.entries,
            index.meaning(name.text.split()[-1]).entries,
        ):
            break
        whole = Name(*word.span(), name.score, text=word[0], full_text=full_text, meaning=meaning, marked=name.marked)
        names.insert(0, whole)
    return names


def _is_process(text: str, name: Name) -> bool:
    """In "isothermal crystallization" and "melting behaviour", the word does not stand for a temperature."""
    if not name.text.endswith(("zation", "sation", "elting", "elted")):
        return False
    is_held = "isothermal" in text[max(name.start - 12, 0) : name.end].lower()
    return is_held or bool(_OF_PROCESS.match(text, name.end))
