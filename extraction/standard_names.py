"""The standard names that the dictionaries and chemical formulae give."""

import re

from annotation.formulae import elements_of, normal_formula, require_pymatgen
from annotation.formulae.grammar import LONGEST_FORMULA
from guidelines.dictionaries import listed_terms
from guidelines.loader import Guidelines
from guidelines.spelling import spelling_key

_DESCRIBED = re.compile(
    r"(?:[A-Za-z][a-z-]* )*(?:(?:[α-ω]'?|\d{0,2}[HTRC]'?|[a-z]{1,2}|alpha|beta|gamma|delta|epsilon|kappa)-)?"
    r"(?P<formula>[A-Z(\[]\S*)(?: \([^()]*\)| [a-z]+)*"
)
"""A formula with words or a phase around it, as spans often have it: "cubic β-SiC (x = 1) films"."""


class StandardNames:
    def __init__(self, guidelines: Guidelines) -> None:
        self._formula_labels = guidelines.ontology.formula_labels
        if self._formula_labels:
            require_pymatgen()
        terms = [term for term in listed_terms(guidelines) if term.label and term.standard_name]
        self._listed = {(term.label, spelling_key(term.standard_name)): term.standard_name for term in terms}
        self._listed |= {(term.label, spelling_key(term.text)): term.standard_name for term in terms}
        self.labels = {*self._formula_labels, *(term.label for term in terms if term.label)}
        """Those whose names may have a standard one."""

    def of(self, label: str, name: str) -> str | None:
        return self.formula(label, name) or self._listed.get((label, spelling_key(name)))

    def formula(self, label: str, name: str) -> str | None:
        """TiO2 for O2Ti, for r-TiO_{2}, whose phase is no part of its formula, and for titania if that is listed."""
        if label not in self._formula_labels:
            return None
        name += "}" * (name.count("{") > name.count("}"))
        if formula := normal_formula(self._listed.get((label, spelling_key(name))) or name):
            return formula
        described = _DESCRIBED.fullmatch(name) if len(name) < LONGEST_FORMULA else None
        # "Fe nitride" is not iron, but α-Fe is.
        if described and (" " not in name or len(elements_of(described["formula"])) > 1):
            return normal_formula(described["formula"])
        return None
