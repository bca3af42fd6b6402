"""Telling from the guidelines' tables whether an abstract could give a record of the project's field.

A record needs a number, a property and, mostly, a material. No table lists every material or every property, so one
known part is enough. An abstract that is dropped is never seen again, so in doubt it stays.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence

import ahocorasick

from annotation.preannotation.chemical_names import polymer_codes, polymer_names
from annotation.preannotation.matching import Hit, TermMatcher, longest
from annotation.quantities import find_quantities
from annotation.sentences import sentences
from guidelines.dictionaries import Term
from guidelines.ontology import Ontology, Role
from guidelines.topics import TopicWord

# A digit that is no part of a name, as those of P3HT and TiO_{2} are.
_NUMBER = re.compile(r"[0-9](?<![^\W_][0-9])(?<!_\{[0-9])")


class TopicRules:
    def __init__(self, ontology: Ontology, words: Sequence[TopicWord], terms: Sequence[Term]) -> None:
        roles = ontology.roles
        self._polymer = Term("", ontology.label_for(Role.POLYMER))
        # Fillers and additives are named in every field, so beside polymers they say nothing of the subject.
        subjects = (Role.POLYMER, Role.CLASS, Role.MONOMER) if self._polymer.label else (Role.MATERIAL,)
        self._subjects = frozenset(label for label, role in roles.items() if role in subjects)
        self._properties = frozenset(label for label, role in roles.items() if role is Role.PROPERTY)
        terms = [term for term in terms if not term.open_start]
        self._terms = TermMatcher(terms)
        self._words = ahocorasick.Automaton()
        for word in words:
            self._words.add_word(word.letters, word.suffices)
        self._words.make_automaton()

    def keeps(self, texts: Sequence[str]) -> list[bool]:
        return [self._keeps(text) for text in texts]

    def _keeps(self, text: str) -> bool:
        sufficing = {suffices for _, suffices in self._words.iter(text.lower())}
        if True in sufficing:
            return True
        if not _NUMBER.search(text):
            return False
        hits = self._hits(text)
        subjects = [hit for hit in hits if hit.term.label in self._subjects]
        if not all(hit.abbreviated for hit in subjects):
            return True
        # PC is a photonic crystal too, and physics has its membranes, so these count only beside a measurement.
        is_hinted = bool(subjects or sufficing)
        if is_hinted and any(found.unit for found in find_quantities(text)):
            return True
        names = [hit for hit in hits if hit.term.label in self._properties]
        return bool(names) and _has_value(text, names, unit_is_optional=is_hinted)

    def _hits(self, text: str) -> list[Hit]:
        """The dictionaries come first, so that their exceptions, such as "polycrystalline", hide a likely name."""
        hits = list(self._terms.find(text))
        if self._polymer.label:
            hits += [Hit(*name, self._polymer) for name in polymer_names(text)]
            hits += [Hit(*code, self._polymer, abbreviated=True) for code in polymer_codes(text)]
        return [hit for hit in longest(hits) if hit.term.used]


def _has_value(text: str, names: Sequence[Hit], unit_is_optional: bool) -> bool:
    """Whether a property shares its sentence with a number that could be its value."""
    bounds = sentences(text)
    needs_unit: dict[int, bool] = {}
    for name in names:
        number = bisect_right(bounds, (name.start, len(text))) - 1
        needs_unit[number] = needs_unit.get(number, True) and not (unit_is_optional or _may_be_pure(name.term))
    return any(
        found.unit or not needed
        for number, needed in needs_unit.items()
        for found in find_quantities(text, *bounds[number])
    )


def _may_be_pure(term: Term) -> bool:
    return not term.properties or not all(row.unit for row in term.properties)
