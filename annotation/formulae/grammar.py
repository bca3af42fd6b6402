"""What is a formula, judged by its spelling alone. Needs no chemistry library."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

LONGEST_FORMULA = 120

# Without the elements that no solid is made of, whose symbols are likelier acetyl (Ac) or a plural (Ts).
_ELEMENT = (
    "(?:A[glmrsu]|B[aeir]?|C[adelorsu]?|Dy|E[ru]|Fe?|G[ade]|H[efgo]?|I[nr]?|Kr?|L[aiu]|M[gno]|N[abdeip]?|Os?"
    "|P[bdrtu]?|R[behu]|S[bceimnr]?|T[abcehilm]|U|V|W|Xe|Yb?|Z[nr])"
)
_NUMBER = r"[0-9₀-₉]{1,4}(?:\.[0-9₀-₉]{1,6})?"
_VARIABLE = r"(?:(?:(?<=[0-9₀-₉xyzδ])[-−+±])?\d?[xyzδ]|(?<=\d)[-−+]d)(?![a-z])"
_AMOUNT = rf"(?:_\{{[0-9.xyzδnmd+\-−±/() ]{{1,16}}\}}|1/[2-9](?=[A-Z])|(?:{_NUMBER})?(?:{_VARIABLE}){{0,3}})"
_ATOMS = rf"(?:{_ELEMENT}{_AMOUNT})"
_GROUP = rf"\({_ATOMS}(?:,?{_ATOMS}){{0,9}}+\){_AMOUNT}"
_COMPOUND = rf"(?:{_ATOMS}|{_GROUP}|\[(?:{_ATOMS}|{_GROUP}){{1,9}}+\]{_AMOUNT}){{1,16}}+"
_WATER = rf" ?[·⋅•∙.*] ?(?P<water>{_NUMBER}|[xyn])? ?H(?:2|₂|_\{{2\}})O"
_CHARGE = r"(?:\^\{\d?\+\}|\d?\+)?"
_DOPANT = rf"{_ELEMENT}(?![a-z]){_CHARGE}"
_WHOLE = rf"(?P<compound>{_COMPOUND})(?P<hydrate>{_WATER})?(?P<dopants>:{_DOPANT}(?:[,/]{_DOPANT}){{0,3}})?"

_FORMULA = re.compile(_WHOLE)
_IN_TEXT = re.compile(rf"(?=[A-Z(\[])(?<![\w{{]){_WHOLE}(?![\w{{]|\^\{{\d?[-+−]\}}|(?<=\d)\+(?!\w))")
_DOPANT_FIRST = re.compile(rf"({_DOPANT})(?::|[- ]doped )(.{{3,}})")
_TERM = re.compile(rf"({_ELEMENT}|[)\]])({_AMOUNT})|[(\[,]")
_SYMBOL = re.compile(_ELEMENT)
_LATEX_SUBSCRIPT = re.compile(r"_(\w)")
_PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉−", "0123456789-", "_{} ")
_PLACEHOLDER = re.compile(r"(?:RE|Ln|Ae|Ch|Pn|TM|[MF]A|[AELMQRTXZ])(?![a-wz])'?")
_MAY_BE_FAMILY = re.compile(
    r"(?<![\w{])(?=[A-Za-z]{1,12}(?:\d|_\{))[A-Z]"
    r"(?:[A-Za-z\d]|\.\d|_\{[^{}]{1,16}\}|\([A-Z][\w{}]{1,24}\)(?=\d|_\{)){3,60}"
)
_WITH_MOLECULE = re.compile(
    rf"(?<![\w{{])(?:[(\[](?=[\w,-]{{0,12}}[A-Z])[\w,+-]{{2,20}}[)\]]{_AMOUNT}){{1,3}}(?P<frame>{_COMPOUND})(?![\w{{])"
)
_SHARE = r"(?:\d{1,2}(?:\.\d{1,3})?(?: ?(?:(?:wt|at)\.? ?)?% ?)?)?"
_SYSTEM = re.compile(rf"(?<![\w{{-]){_ELEMENT}(?:[-–]{_SHARE}{_ELEMENT}(?![a-z])){{1,11}}+(?![\w{{^]|[-–](?:dop|co))")
_REAL_PART = re.compile(r"[A-Z][a-w]|O(?:_\{)?\d")
_VALENCE = re.compile(r"\((?:I{1,3}|I?V|VI{1,3})\)")

_WORDS = frozenset({"In", "As", "At", "Be", "He", "Am", "Re", "Tc", "NaN", "GeV", "TeV", "CoV", "SiV", "HeLa", "HiPCO"})
_MOLECULES = frozenset({"H2", "N2", "O2", "O3", "F2", "Cl2", "Br2", "I2", "S8", "C60", "C70"})
_IN_CAPITALS = frozenset({"BN", "WC", "VN", "KI", "KF", "KOH", "CO", "NO", "HCN"})
"""The few formulae without a digit or a small letter that are not likelier an acronym."""
_BY_ELECTRONEGATIVITY = "KYUVWBPHCSINOF"
_ACRONYM = re.compile(r"[A-Z]{3}|.*[A-Z][CO]s\Z|.+N[PWCSF]\Z|.*(?:He|Ne|Am)")
"""Of words without a digit: PVAc, a plural such as NCs, and nanostructures such as AuNP."""
_SALT_IN_CAPITALS = re.compile(r"[HKYUVWB][A-Z]{1,2}[OFHI][2-9]")


class Term(NamedTuple):
    symbol: str
    """An element, a bracket, or the comma of "(Ga,Mn)As"."""
    amount: str


class Formula(NamedTuple):
    terms: tuple[Term, ...]
    water: str | None
    """How many molecules of it a hydrate holds, as written: empty for one."""
    dopants: tuple[str, ...]


@lru_cache(maxsize=200_000)
def parse_formula(word: str) -> Formula | None:
    """Subscripts may be marked up or run in: MoS_{2}, MoS₂ and MoS2."""
    if len(word) > LONGEST_FORMULA:
        return None
    word = _LATEX_SUBSCRIPT.sub(r"_{\1}", word.replace("$", ""))
    if (doped := _DOPANT_FIRST.fullmatch(word)) and (host := parse_formula(doped[2])) and len(host.terms) > 1:
        return host._replace(dopants=(*host.dopants, *_SYMBOL.findall(doped[1])))
    match = _FORMULA.fullmatch(word)
    if not match or _VALENCE.search(word):
        return None
    terms = tuple(
        Term(term[1] or term[0], (term[2] or "").translate(_PLAIN)) for term in _TERM.finditer(match["compound"])
    )
    if not _is_chemistry(terms, has_markup="_" in word):
        return None
    water = (match["water"] or "").translate(_PLAIN) if match["hydrate"] else None
    return Formula(terms, water, tuple(_SYMBOL.findall(match["dopants"] or "")))


def is_formula(word: str) -> bool:
    """True for NiFe, Si and La_{1-x}Sr_{x}MnO_{3}. False for PVC, NCs, In, Fe(III) and single letters."""
    return parse_formula(word) is not None


def find_formulae(text: str) -> Iterator[tuple[int, int]]:
    """Where formulae stand as words of their own. Ions do not count."""
    position = 0
    while match := _IN_TEXT.search(text, position):
        if is_formula(match[0]):
            yield match.span()
            position = match.end()
        else:
            position = match.start() + 1  # A bracket may only hold the formula.


def find_families(text: str) -> Iterator[tuple[int, int]]:
    """Names that are made of symbols and have no one composition.

    Letters may stand for a choice of elements or for a molecule, as in RFe_{2}O_{4}, FASnI3 and (PEA)2PbI4, or the
    elements may only be listed, as in Ti-Nb-O and Ti-6Al-4V.
    """
    for match in _WITH_MOLECULE.finditer(text):
        if is_formula(match["frame"]):
            yield match.span()
    for match in _SYSTEM.finditer(text):
        symbols = _SYMBOL.findall(match[0])
        if len(set(symbols)) == len(symbols) and max(map(len, symbols)) > 1:  # Not Si-O-Si, nor I-V.
            yield match.span()
    for match in _MAY_BE_FAMILY.finditer(text):
        filled, count = _PLACEHOLDER.subn("La", match[0])
        if 0 < count < 3 and _REAL_PART.search(_PLACEHOLDER.sub("", match[0])) and is_formula(filled):
            yield match.span()


def elements_of(word: str) -> frozenset[str]:
    """Empty unless the word is a formula or an element's symbol."""
    return frozenset(_SYMBOL.findall(word) if is_formula(word) or _SYMBOL.fullmatch(word) else ())


def _is_chemistry(terms: tuple[Term, ...], has_markup: bool) -> bool:
    written = "".join(term.symbol + term.amount for term in terms)
    elements = [term for term in terms if term.symbol.isalpha()]
    amounts = [term.amount for term in terms if term.amount]
    if written in _WORDS or any(amount.strip("0.") == "" for amount in amounts if len(elements) < 3):
        return False
    if written[0] in "([" and terms[-1] in ((")", ""), ("]", "")) and len(terms) - len(elements) == 2:
        return False
    if len({term.symbol for term in elements}) == 1:
        return written in _MOLECULES or (len(written) == 2 and written[1].islower() and not amounts)
    if not any(term.symbol[1:] for term in elements):
        return _is_chemistry_in_capitals(written, elements, amounts, has_markup)
    return bool(amounts) or not _ACRONYM.match(written)


def _is_chemistry_in_capitals(written: str, elements: list[Term], amounts: list[str], has_markup: bool) -> bool:
    """With one-letter elements alone, most words are acronyms or sample codes: PVC, SU8, H1N1, PS-2."""
    if not amounts or "1" in amounts:
        return written in _IN_CAPITALS
    if any(term.amount for term in elements[:-1]) or not written[-1].isalnum() or "(" in written:
        return True
    if len(elements) > 2:
        return bool(_SALT_IN_CAPITALS.fullmatch(written))
    (first, _), (second, amount) = elements
    in_order = second == "H" or _BY_ELECTRONEGATIVITY.index(first) < _BY_ELECTRONEGATIVITY.index(second)
    is_count = has_markup or not amount.isdigit() or int(amount) <= 12
    return in_order and is_count and first + second not in ("PC", "PS", "PI", "SI", "SN", "CI", "UV")
