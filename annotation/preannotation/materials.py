"""Deciding which names in an abstract are materials."""

import re
from collections.abc import Iterator, Sequence

from annotation.formulae import elements_of, find_families, find_formulae
from annotation.preannotation import chemical_names
from annotation.preannotation.definitions import MOST_DEFINITIONS, apply_definitions, occurrences
from annotation.preannotation.matching import Hit, longest
from guidelines.dictionaries import Term
from guidelines.ontology import Ontology, Role
from guidelines.spelling import LONGEST_DOUBTFUL_ABBREVIATION

_POLYMER_WORDS = ("olymer", "lastomer", "acromolec", "ydrogel", "hermoplastic", "hermoset", "ubber", " resin")
_POLYMER_TOPICS = re.compile(
    r"lend|omposite|embrane|caffold|lectrolyte|lectrosp|lass transition|ensile|olecular weight|elting|ib(?:er|re)|"
    r"odulus|[TM]_\{[gmnw]\}"
)
_COINED = re.compile(
    r"(?:\b(?:allotrope|polymorph|monolayer|material|compound|nanosheet|(?:super)?lattice)s?,? \(?"
    r"(?:named|termed|dubbed|called)(?: as)? (?P<after>(?=\S{0,30}?(?:[A-Z]|[ey]ne\b))\w[\w-]{1,30}\w)(?= ?[,.;()]))"
    r"|(?<![\w-])(?P<before>\w[\w-]{2,30}[ey]ne)(?: \([^()]{2,12}\))?, an? (?:[\w()-]+ ){1,6}"
    r"(?:allotrope|polymorph|monolayer|(?:super)?lattice)\b"
)
_COINING_WORDS = ("named", "termed", "dubbed", "called", "allotrope", "ne, a")
_PLURAL = re.compile(r"[^su]s")


class MaterialFinder:
    def __init__(self, ontology: Ontology) -> None:
        self._roles: dict[str | None, Role] = dict([*ontology.roles.items(), (None, Role.OTHER)])
        self._polymer_labels = {label for label, role in self._roles.items() if role in (Role.POLYMER, Role.CLASS)}
        self._polymer = Term("", ontology.label_for(Role.POLYMER))
        self._family = Term("", ontology.label_for(Role.CLASS) or self._polymer.label)
        self._monomer = Term("", ontology.label_for(Role.MONOMER))
        self._formula = Term("", next(iter(ontology.formula_labels), None))

    def find(self, text: str, listed: Sequence[Hit]) -> list[Hit]:
        """The dictionary's hits, with the names that patterns add and without those that the subject rules out."""
        switched_off = {(hit.start, hit.end) for hit in listed if not hit.term.used}

        def best(*hits: Hit) -> list[Hit]:
            return longest(hit for hit in hits if (hit.start, hit.end) not in switched_off)

        formulae = self._compounds(text, listed) if self._formula.label else []
        if formulae:  # GaP is no gap.
            places = {(hit.start, hit.end) for hit in formulae}
            listed = [hit for hit in listed if hit.abbreviated or (hit.start, hit.end) not in places]
        # BN or WC may yet be defined as something else.
        certain = {word for hit in formulae if not ((word := text[hit.start : hit.end]).isalpha() and word.isupper())}

        def defined(hits: Sequence[Hit]) -> list[Hit]:
            return apply_definitions(text, hits, self._polymer_labels, self._polymer, certain)

        if not self._polymer.label:
            return best(*defined(best(*listed, *formulae)))
        shaped = [
            Hit(start, end, self._family if _PLURAL.fullmatch(text, end - 2, end) else self._polymer)
            for start, end in chemical_names.polymer_names(text)
        ]
        hits = best(*listed, *shaped, *formulae)
        polymers = [hit for hit in hits if self._is_polymer(hit)]
        if any(word in text for word in _POLYMER_WORDS) or not all(hit.abbreviated for hit in polymers):
            hits = best(*hits, *self._guesses(text, {text[hit.start : hit.end] for hit in hits}))
        else:
            # In physics PC is a photonic crystal and PET a scanner, and ethylene is no monomer without a polymer.
            shortest = LONGEST_DOUBTFUL_ABBREVIATION + 1
            if any(_size(hit) >= shortest for hit in polymers):
                shortest = 0
            elif polymers and _POLYMER_TOPICS.search(text):
                shortest -= 1
            hits = [hit for hit in hits if self._stands_alone(hit, shortest)]
        return best(*self._widened(text, defined(hits)))

    def _compounds(self, text: str, listed: Sequence[Hit]) -> list[Hit]:
        stretches = [*find_formulae(text), *find_families(text)]
        for hit in listed:
            is_element = hit.term.label == self._formula.label and len(elements_of(hit.term.standard_name)) == 1
            if is_element and (end := chemical_names.with_anion(text, hit.end)) > hit.end:
                stretches.append((hit.start, end))
        hits = [Hit(start, end, self._formula) for start, end in stretches]
        if any(word in text for word in _COINING_WORDS):  # "A carbon allotrope, named pentagraphene"
            for name in sorted({match["after"] or match["before"] for match in _COINED.finditer(text)})[
                :MOST_DEFINITIONS
            ]:
                hits += occurrences(text, name, self._formula)
        return hits

    def _guesses(self, text: str, known: set[str]) -> Iterator[Hit]:
        yield from (Hit(*code, self._polymer, abbreviated=True) for code in chemical_names.polymer_codes(text))
        for code in sorted(chemical_names.sample_codes(text))[:MOST_DEFINITIONS]:
            # A code with a known part, such as PVA-GO or PEO-5, is read from its parts.
            found = list(occurrences(text, code, self._polymer))
            if found and not any(part in known for part in (code, *code.split("-"))):
                yield from found
        if self._monomer.label:
            yield from (Hit(*name, self._monomer) for name in chemical_names.compound_names(text))

    def _widened(self, text: str, hits: Sequence[Hit]) -> Iterator[Hit]:
        for position, hit in enumerate(hits):
            if not self._is_polymer(hit):
                yield hit
                continue
            start, end = chemical_names.with_blocks_and_modifier(text, hit.start, hit.end)
            if hit.abbreviated:
                # PVA-GO names two materials, but 6FDA-PI and PP-MAH one each.
                neighbours = [*hits[max(position - 1, 0) : position], *hits[position + 1 : position + 2]]
                others = [other for other in neighbours if self._roles[other.term.label] is Role.MATERIAL]
                earliest = max((other.end + 1 for other in others if other.end <= start), default=0)
                latest = min((other.start for other in others if other.start >= end), default=len(text))
                start, end = chemical_names.whole_code(text, start, end, earliest, latest)
            elif hit.term.text.istitle():
                end = chemical_names.with_grade(text, end)
            yield Hit(start, end, hit.term, hit.abbreviated)

    def _is_polymer(self, hit: Hit) -> bool:
        return hit.term.label in self._polymer_labels

    def _stands_alone(self, hit: Hit, shortest: int) -> bool:
        role = self._roles[hit.term.label]
        if role in (Role.POLYMER, Role.CLASS, Role.MATERIAL) and hit.abbreviated:
            return _size(hit) >= shortest
        return role is not Role.MONOMER


def _size(hit: Hit) -> int:
    """How unlikely an abbreviation is to mean something else: its length, and one more if it has a digit."""
    return len(hit.term.text) + (not hit.term.text.isalpha())
