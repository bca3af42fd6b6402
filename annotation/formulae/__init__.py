"""Chemical formulae: telling them from words that happen to spell elements, and giving each one normal form."""

from annotation.formulae.grammar import elements_of, find_families, find_formulae, is_formula
from annotation.formulae.normal import normal_formula, require_pymatgen

__all__ = ["elements_of", "find_families", "find_formulae", "is_formula", "normal_formula", "require_pymatgen"]
