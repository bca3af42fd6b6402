"""The standard names that the dictionaries and chemical formulae give."""

import re

from annotation.formulae import normal_formula, require_pymatgen
from guidelines.dictionaries import listed_terms
from guidelines.loader import Guidelines
from guidelines.spelling import spelling_key

_PHASE = re.compile(r"(?:[α-ω]'?|\d{1,2}[HTRC]'?|[achmnprtw]|zb|wz)-(?=[A-Z])")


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
        phase = _PHASE.match(name)
        listed = self._listed.get((label, spelling_key(name)))
        return normal_formula(listed or (name[phase.end() :] if phase else name))
