"""Text and spans in, records out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import TypeVar

from annotation.documents import Span
from annotation.sentences import sentences
from extraction.changes import settle_values
from extraction.composition import Composer
from extraction.conditions import find_conditions
from extraction.entities import Entity, EntityNamer
from extraction.linking.conditions import link_conditions
from extraction.linking.lists import sample_lists, value_runs
from extraction.linking.names import Link, link_names
from extraction.linking.parallels import pair_numbers, parallel_samples
from extraction.linking.samples import SampleLinker
from extraction.linking.shared_units import settle_units
from extraction.linking.stated import may_have_value, narrowed, rule_out, stated_links
from extraction.linking.ties import LOOKS_BACK
from extraction.materials import MaterialResolver
from extraction.mentions import NameFinder, find_samples
from extraction.monomers import Monomers
from extraction.properties import Entry, PropertyIndex, name_key, qualifying_word
from extraction.reading import Reading, entries_for, is_other_property, read
from extraction.records import Record
from extraction.sentence import Item, Name, Sample, Sentence
from extraction.spans import SortedSpans, sort_spans
from extraction.units import written_units
from extraction.values import read_numbers
from guidelines.loader import Guidelines
from guidelines.ontology import Role

LONGEST_SENTENCE = 1200
"""In characters. Longer ones are read in pieces, which keeps the work linear in the length of the text."""
NAME_REACH = 50
"""How many characters past a sentence's last value a name that no span marks is still looked for."""
FLAGGED = 0.3
"""What a flag multiplies the confidence by."""
UNKNOWN_UNIT = 0.6
UNPAIRED = 0.7
"""The same, for one of several values that "respectively" tells apart by something that was not found."""

_FREE_NUMBER = re.compile(r"[0-9](?<![\w{].)")

Located = TypeVar("Located", Span, Sample, Name)
_start = attrgetter("start")


class Extractor:
    def __init__(self, guidelines: Guidelines) -> None:
        self._roles = guidelines.ontology.roles
        self._index = PropertyIndex(guidelines)
        self._resolver = MaterialResolver(guidelines)
        self._namer = EntityNamer(guidelines, self._resolver, self._index)
        self._values_are_labelled = Role.VALUE in self._roles.values()

    def entities(self, text: str, spans: Sequence[Span]) -> list[Entity]:
        return self._namer.entities(text, spans)

    def extract(self, text: str, spans: Sequence[Span]) -> list[Record]:
        """In the order of their values. If the ontology has no label for values, any quantity may be one."""
        found = sort_spans(text, spans, self._roles, self._index)
        if not (found.values if self._values_are_labelled else spans and Role.PROPERTY in self._roles.values()):
            return []
        if not self._values_are_labelled:
            found.names = [narrowed(text, span, self._index) for span in found.names]
        names = NameFinder(self._index, text, found.names)
        return list(_Abstract(text, found, names, self._resolver, self._values_are_labelled).records())


class _Abstract:
    def __init__(
        self, text: str, spans: SortedSpans, names: NameFinder, resolver: MaterialResolver, values_are_labelled: bool
    ) -> None:
        values = spans.values if values_are_labelled else None
        self._text, self._names, self._values, self._amounts = text, names, values, spans.amounts
        self._bounds = list(_pieces(text))
        self._sentences: dict[int, Sentence] = {}
        self._cues: dict[Entry, int] = {}
        starts = [start for start, _ in self._bounds]
        if values is None:
            self._with_values = {number for number, bounds in enumerate(self._bounds) if self._may_state_value(*bounds)}
        else:
            self._with_values = {bisect_right(starts, value.start) - 1 for value in values} - {-1}
        # What follows the last value says nothing about it, unless no polymer has been named by then.
        end = self._bounds[max(self._with_values)][1] if self._with_values else 0
        materials = _within(spans.materials, 0, end) if spans.first_polymer < end or not end else spans.materials
        end = max([end, *(last.end for last in materials[-1:])]) if materials is not spans.materials else len(text)
        self._samples = find_samples(text, resolver.resolve(text[:end], materials))
        self._parallels = parallel_samples(text, self._samples)
        self._monomers = Monomers(text, self._samples, starts)
        self._linker = SampleLinker(text, self._samples, starts, resolver.reads_formulae)
        self._composer = Composer(text, self._samples, self._sentence, self._samples_in, resolver)

    def records(self) -> Iterator[Record]:
        for number in sorted(self._with_values):
            yield from self._sentence_records(number)

    def _may_state_value(self, start: int, end: int) -> bool:
        if not _FREE_NUMBER.search(self._text, start, end):
            return False
        names = self._names.complete(_within(self._names.marked, start, end), start, end, end)
        return any(may_have_value(self._text, name) for name in names)

    def _samples_in(self, number: int) -> list[Sample]:
        return _within(self._samples, *self._bounds[number])

    def _parallel_for(self, samples: Sequence[Sample], end: int) -> tuple[Sample, Sample] | None:
        """The latest "A (B)" up to a sentence's end, unless that sentence names only other samples."""
        count = bisect_left(self._parallels, end, key=lambda pair: pair[0].start)
        pair = self._parallels[count - 1] if count else None
        return pair if pair and (not samples or pair[0] in samples) else None

    def _sentence(self, number: int) -> Sentence:
        if number not in self._sentences:
            start, end = self._bounds[number]
            samples = self._samples_in(number)
            names = _within(self._names.marked, start, end)
            amounts = _within(self._amounts, start, end)
            values = None if self._values is None else _within(self._values, start, end)
            has_values = number in self._with_values
            if has_values:
                taken: list[Span | Sample] = [*samples, *amounts]
                reach = min(max(value.end for value in values) + NAME_REACH, end) if values else end
                names = [
                    name
                    for name in self._names.complete(names, start, end, reach)
                    if name.marked or not any(other.start < name.end and name.start < other.end for other in taken)
                ]
            if values is None:
                names = [name for name in names if may_have_value(self._text, name)]
            items: list[Item] = [*samples, *names]
            if has_values or amounts:
                numbers = read_numbers(self._text, start, end, items, values, amounts)
                if self._parallels and (pair := self._parallel_for(samples, end)):
                    pair_numbers(self._text, numbers, pair)
                if values is None:
                    rule_out(numbers, names)
                items += numbers
            self._sentences[number] = Sentence(self._text, start, end, items)
        return self._sentences[number]

    def _sentence_records(self, number: int) -> Iterator[Record]:
        text, sentence = self._text, self._sentence(number)
        runs = value_runs(sentence, settle_values(sentence))
        earlier = _within(self._names.marked, *self._bounds[number - 1]) if number and self._values else []
        links = link_names(sentence, runs, earlier)
        if self._values is None:
            links = stated_links(sentence, links)
        if not links:
            return
        links = settle_units(sentence, links)
        lists = []
        if not LOOKS_BACK.isdisjoint(sentence.words) or (not sentence.samples and max(map(len, runs)) > 2):
            lists = [run for back in range(max(number - 3, 0), number) for run in sample_lists(self._sentence(back))]
        choices = self._linker.link(sentence, links, lists)
        conditions = link_conditions(text, sentence, links, find_conditions(text, sentence, [k.value for k in links]))
        written = text[sentence.start : sentence.end]
        chosen = [
            (link, own)
            for link, choice in zip(links, choices, strict=True)
            for own in [replace(choice, sample=sample, listed=sample) for sample in choice.sharers] or [choice]
        ]
        for link, choice in chosen:
            value, name = link.value, link.name
            name_start, name_end = name.head or (name.start, name.end)
            standard, reading = self._read(link)
            if not self._samples and not name.meaning.entries and reading.unit in ("", "percent"):
                continue  # With no material, known property or unit, it is likelier a statistic, such as t = 6.27.
            main = choice.sample.main if choice.sample else None
            makeup = self._composer.makeup(number, value, choice)
            scores = value.score * name.score * (choice.sample.score if choice.sample else 1.0)
            confidence = link.certainty * choice.certainty * scores**0.5 * (FLAGGED if reading.flag else 1.0)
            if value.unit and not written_units(value.unit):
                confidence *= UNKNOWN_UNIT
            if "respectively" in sentence.words and not (choice.listed or conditions[link] or makeup.components):
                confidence *= UNPAIRED if sum(other.name is name for other in links) > 1 else 1.0
            yield Record(
                material=text[main.start : main.end] if main else None,
                material_normalized=main.material.normalized if main else None,
                polymer_class=main.material.polymer_class if main else None,
                monomers=self._monomers.of(choice.sample, sentence.end),
                components=makeup.components,
                composition=makeup.composition,
                property=standard,
                property_text=text[name_start:name_end],
                value=reading.value,
                low=reading.low,
                high=reading.high,
                uncertainty=reading.uncertainty,
                qualifier=value.qualifier,
                unit=reading.unit,
                value_text=text[value.start : value.end],
                flag=reading.flag,
                conditions=conditions[link],
                confidence=round(confidence, 4),
                sentence=written,
                sentence_start=sentence.start,
                sentence_end=sentence.end,
                material_start=main.start if main else None,
                material_end=main.end if main else None,
                property_start=name_start,
                property_end=name_end,
                value_start=value.start,
                value_end=value.end,
            )

    def _read(self, link: Link) -> tuple[str, Reading]:
        """The property's standard name, and the value in its unit."""
        name, value = link.name, link.value
        if entries := entries_for(name.meaning, value):
            if len(entries) > 1:
                entries = tuple(entry for entry in entries if not read(value, entry).flag) or entries
            entry = entries[0] if len(entries) == 1 else max(entries, key=self._cue_count)
            return entry.property.name, read(value, entry)
        is_standard = any(name_key(entry.property.name) == name_key(name.full_text) for entry in name.meaning.entries)
        if is_other_property(name.meaning, value):
            # A "charge density" is no density, even if the span leaves the first word out.
            kind = qualifying_word(self._text, name.start) if is_standard else ""
            if kind or not is_standard:
                return f"{kind} {name.full_text}".lstrip(), read(value, None, name.meaning.related)
        row = name.meaning.entries[0].property
        standard = row.name if len(name.meaning.entries) == 1 else name.full_text
        if value.fault or not value.unit:
            return standard, Reading(flag=value.fault or "it has no unit")
        if not written_units(value.unit):
            return standard, Reading(flag=f"the unit {value.unit} is not known")
        reading = read(value, None)
        reading.flag = reading.flag or f"the unit does not convert to {row.unit or 'a pure number'}"
        return standard, reading

    def _cue_count(self, entry: Entry) -> int:
        if entry not in self._cues:
            lowered = self._text.lower()
            self._cues[entry] = sum(lowered.count(cue.lower()) for cue in entry.property.cues)
        return self._cues[entry]


def _within(located: Sequence[Located], start: int, end: int) -> list[Located]:
    if not located:
        return []
    first = bisect_left(located, start, key=_start)
    return list(located[first : bisect_left(located, end, first, key=_start)])


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    for start, end in sentences(text):
        while end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            cuts = (text.rfind(mark, start + LONGEST_SENTENCE // 2, limit) for mark in ("\n", "; ", ", ", " "))
            cut = next((cut + 1 for cut in cuts if cut > 0), limit)
            yield start, cut
            start = cut
        yield start, end
