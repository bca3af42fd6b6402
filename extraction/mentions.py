"""Turning spans into the samples and property names of an abstract."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from annotation.documents import Span
from extraction.materials import Material
from extraction.partial_names import complete_names
from extraction.properties import Meaning, PropertyIndex, name_key
from extraction.sentence import Name, Part, Sample
from guidelines.ontology import Role

LONGEST_MENTION = 400
MOST_PARTS = 8
RANK = {Role.POLYMER: 0, Role.CLASS: 1, Role.MATERIAL: 2, Role.MONOMER: 3}

_OPENS = re.compile(r" ?[(\[] ?")
_CLOSES = re.compile(r" ?[)\]]")
_JOINS = re.compile(r"(?: ?[)\]])? ?[/:@] ?|(?: ?[)\]])?[-–—+]|")
_LIST = re.compile(r", | and ")
_ONE_NUMBER = re.compile(r" ?(?:=|of|\() ?[\d.]+(?![\d./]| /)")
_LEAD_IN = re.compile(r"(?:\d[\d.]* ?(?:(?:wt|mol|vol)\.? ?)?% (?:of )?|(?:of|the|and|for|with|in) )(?=\w)")
_TRAILING_AMOUNT = re.compile(r"[/ -]\d[\d.]* ?(?:wt\.? ?)?%$")
_APPOSES = re.compile(r" ?[(\[,] ?| ")


def trimmed(text: str, span: Span) -> tuple[int, int]:
    """Without the space, stops and unpaired brackets that hasty or predicted spans take in."""
    written = text[span.start : span.end]
    if written.isalnum():
        return span.start, span.end
    if text[span.end : span.end + 1] == ")" and written.count("(") > written.count(")") and written[0] != "(":
        return span.start, span.end + 1
    if written[:1].isalnum() and written[-1:].isalnum() and "{" not in written:
        return span.start, span.end
    kept = written.lstrip(" \n,;:.")
    if kept[:1] == "(" and kept.count("(") > kept.count(")"):
        kept = kept[1:].lstrip()
    start = span.end - len(kept)
    kept = kept.rstrip(" \n,;:.=")
    if kept[-1:] == ")" and kept.count(")") > kept.count("("):
        kept = kept[:-1].rstrip(" ,")
    if kept.count("{") > kept.count("}") and text[start + len(kept) : start + len(kept) + 1] == "}":
        kept += "}"
    return start, start + len(kept)


def find_samples(text: str, materials: Iterable[Material]) -> list[Sample]:
    """Mentions in order, joined where they are written as one: "PLA/PCL", or "polystyrene (PS)"."""
    mentions = sorted(
        ((span, material) for material in materials for span in material.mentions), key=lambda m: m[0].start
    )
    samples: list[Sample] = []
    for span, material in mentions:
        start, end = trimmed(text, span)
        if text[end - 1 : end] == "%" and (amount := _TRAILING_AMOUNT.search(text, max(start, end - 16), end)):
            end = amount.start()
        if lead_in := _LEAD_IN.match(text, start, end):
            start = lead_in.end()
        last = samples[-1] if samples else None
        if not 0 < end - start <= LONGEST_MENTION or (last and start < last.end):
            continue
        part = Part(start, end, material)
        if last and start - last.end < 6:
            gap = text[last.end : start]
            if last.parts[-1].material is material and _OPENS.fullmatch(gap) and (close := _CLOSES.match(text, end)):
                last.end = close.end()
                continue
            if _JOINS.fullmatch(gap) and len(last.parts) < MOST_PARTS:
                last.parts.append(part)
                last.end = end
                last.main = min(last.parts, key=lambda part: RANK[part.material.role])
                if len(last.parts) > 2 and any(part.material.elements for part in last.parts):
                    # A device is written from its electrode up, and is about the layer that is named most.
                    last.main = min(last.parts, key=lambda one: (RANK[one.material.role], -len(one.material.mentions)))
                continue
        samples.append(Sample(start, end, span.score, parts=[part], main=part))
    return samples


class NameFinder:
    """The property names of one abstract, in which its own definitions of symbols hold."""

    def __init__(self, index: PropertyIndex, text: str, spans: Sequence[Span]) -> None:
        self._index, self._text = index, text
        self._defined: dict[str, Name] = {}
        self.marked: list[Name] = []
        for span in spans:
            start, end = trimmed(text, span)
            if 0 < end - start <= LONGEST_MENTION and any(map(str.isalpha, text[start:end])):
                for first, last in self._listed(start, end) or [(start, end)]:
                    self._append(self.marked, self._name(first, last, span.score, marked=True))

    def _listed(self, start: int, end: int) -> list[tuple[int, int]]:
        """The names in a span that takes in a list of them."""
        if not _LIST.search(self._text, start, end):
            return []
        found = list(self._index.find(self._text, start, end))[::-1]
        return found if len(found) > 1 else []

    def complete(self, marked: list[Name], start: int, end: int, reach: int) -> list[Name]:
        """A sentence's marked names, lengthened and added to, as far as `reach`, where the table knows better."""
        names = list(marked)
        space = self._text.find(" ", reach, end)
        for first, last in self._index.find(self._text, start, end if space < 0 else space):
            touched = [name for name in names if name.start < last and first < max(name.end, name.outer_end)]
            if not touched:
                names.append(self._name(first, last, 1.0, marked=False))
            elif (first, last) != (touched[0].start, touched[0].end):
                longer = self._name(first, last, touched[0].score, marked=True)
                longer.outer_end = touched[-1].outer_end
                says_more = len(touched) > 1 or longer.meaning.entries not in ((), touched[0].meaning.entries)
                if says_more and first <= touched[0].start and touched[-1].end <= last:
                    names = [name for name in names if name not in touched] + [longer]
        if names != marked:
            found, names = names, []
            for name in sorted(found, key=lambda name: name.start):
                self._append(names, name)
        return complete_names(self._index, self._text, start, end, names)

    def _name(self, start: int, end: int, score: float, marked: bool) -> Name:
        written = self._text[start:end]
        meaning = self._index.meaning(written)
        name = Name(start, end, score, text=written, full_text=written, meaning=meaning, marked=marked)
        if meaning.is_symbol and (definition := self._defined.get(name_key(written))):
            name.full_text, name.meaning = definition.full_text, definition.meaning
        return name

    def _append(self, names: list[Name], name: Name) -> None:
        """Adds the name, or merges it into the last one if it is that name's symbol."""
        last = names[-1] if names else None
        edge = max(last.end, last.outer_end) if last else 0
        if last and name.start < edge:
            return
        if last and self._text[edge : name.start].strip() == "/" and _ONE_NUMBER.match(self._text, name.end):
            names[-1] = self._name(last.start, name.end, last.score, last.marked)  # A ratio: "Mw/Mn = 1.2".
            return
        if last is None or name.start - edge > 3 or not self._explains(last, name, self._text[edge : name.start]):
            names.append(name)
            return
        self._unite(last, name)
        gap = self._text[edge : name.start]
        if "(" in gap or "[" in gap:
            if closing := _CLOSES.match(self._text, name.end):
                last.outer_end = closing.end()
            else:
                names.append(name)
                return
        else:
            last.outer_end = name.end
        if name.marked and not last.marked:
            last.start, last.end, last.text, last.marked = name.start, name.end, name.text, True

    def _explains(self, last: Name, name: Name, gap: str) -> bool:
        if not _APPOSES.fullmatch(gap):
            return False
        ours, theirs = last.meaning.entries, self._index.meaning(name.text).entries
        if set(ours) & set(theirs):
            return True
        if "," in gap:
            return not last.meaning.is_symbol and len(name.text) < 3
        if theirs and gap.strip() and not _CLOSES.match(self._text, name.end):
            return _narrows(name.meaning, last.meaning)  # Not so in "a narrow distribution (Mn = 30 kDa, …)".
        return self._index.meaning(name.text).is_symbol and not last.meaning.is_symbol

    def _unite(self, long: Name, short: Name) -> None:
        own = self._index.meaning(short.text)
        shared = tuple(entry for entry in long.meaning.entries if entry in own.entries)
        if shared:
            long.meaning = replace(long.meaning, entries=shared)
        elif own.entries and _narrows(own, long.meaning):
            long.meaning = own
        short.full_text, short.meaning = long.full_text, long.meaning
        self._defined[name_key(short.text)] = long


def _narrows(symbol: Meaning, name: Meaning) -> bool:
    """As in "molecular weight (Mn)" or "efficiency (PCE)", where the symbol says more than the words."""
    if len(symbol.entries) != 1:
        return False
    if not name.entries:
        return symbol.entries[0] in name.related
    return name_key(symbol.entries[0].property.name).endswith(name_key(name.entries[0].property.name))
