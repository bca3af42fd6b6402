"""One spelling for each formula, whatever the order of its elements and their common multiplier."""

import re
import warnings
from collections.abc import Sequence
from functools import lru_cache

from annotation.formulae.grammar import Term, parse_formula
from guidelines.extras import require

FINEST_SHARE = 10**7
"""By default pymatgen rounds away a dopant at one part in ten thousand."""

_NUMERIC = re.compile(r"(?:\d+(?:\.\d+)?(?:/[1-9]\d*)?)?")
_LONE_ONE = re.compile(r"(?<=[A-Za-z])1(?= |$)")
_NON_METALS = frozenset({"H", "C", "N", "O", "S", "P", "F", "Cl", "Br", "I"})


def require_pymatgen() -> None:
    require("pymatgen", "Normalising chemical formulae")


@lru_cache(maxsize=200_000)
def normal_formula(word: str) -> str | None:
    """FeNi for both NiFe and Fe_{50}Ni_{50}; None for a word that is no formula.

    Water and dopants stay apart from the compound, as in CuSO4·5H2O and ZnO:Al. Variables stay as they are.
    """
    formula = parse_formula(word)
    if formula is None:
        return None
    require_pymatgen()
    with warnings.catch_warnings(action="ignore"):  # pymatgen warns that noble gases have no electronegativity.
        # The water is counted for the compound as it is written.
        compound = _compound(formula.terms, reduced=formula.water is None)
    water = "" if formula.water is None else f"·{formula.water}H2O"
    return compound + water + (":" + ",".join(sorted(set(formula.dopants))) if formula.dopants else "")


def _compound(terms: Sequence[Term], reduced: bool) -> str:
    from pymatgen.core.composition import Composition
    from pymatgen.core.periodic_table import Element

    if len(terms) == 1:  # C60 is not carbon.
        return _joined(terms)
    if not all(_NUMERIC.fullmatch(term.amount) and term.symbol != "," for term in terms):
        if all(term.symbol.isalpha() for term in terms):
            terms = sorted(terms, key=lambda term: (Element(term.symbol), term.amount))
        return _joined(terms)
    composition = Composition(_joined([Term(symbol, _decimal(amount)) for symbol, amount in terms]))
    if not composition:
        return _joined(terms)
    if {element.symbol for element in composition} <= _NON_METALS:  # Molecules: C2H2 is not C6H6.
        spaced = composition.hill_formula if "C" in composition else composition.formula
        return _LONE_ONE.sub("", spaced).replace(" ", "")
    name, factor = composition.get_integer_formula_and_factor(FINEST_SHARE)
    return str(name if reduced or factor == 1 else f"({name}){factor:g}")


def _decimal(amount: str) -> str:
    """pymatgen reads no fractions."""
    numerator, _, denominator = amount.partition("/")
    return f"{float(numerator) / float(denominator):.12f}" if denominator else amount


def _joined(terms: Sequence[Term]) -> str:
    return "".join(symbol + amount for symbol, amount in terms)
