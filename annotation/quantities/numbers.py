"""One number in plain text, with its error, its power of ten and its unit."""

import math
import re
from dataclasses import dataclass

from annotation.quantities.units import unit_end

_MAGNITUDES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SMALL_UNITS = frozenset({"nm", "μm", "mu m", "mum", "um", "mm", "°C", "K", "%", "MPa", "kPa", "GPa", "mV"})
_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MAGNITUDE = "|".join(_MAGNITUDES)
_DIGITS = r"""(?:[1-9][0-9]{0,2}(?:(?:,[0-9]{3}){1,5}|(?:\ [0-9]{3}){1,5}|(?:'[0-9]{3}){1,5}|(?:\ ?,\ 0[0-9]{2}){1,3})
    (?![0-9]|,[0-9])(?:\.[0-9]+)? | [0-9]+,[0-9]+(?![0-9]|[,.][0-9]) | [0-9]+(?:\.[0-9]+)* | \.[0-9]+)"""
_RAISED = r"\ ?(?:\^|\*\*)\ ?(?:\(\ ?[-+]?\ ?[0-9]{1,3}\ ?\)|[-+]?\ ?[0-9]{1,3}(?:\.[0-9]+)?)"
# After a times sign, "10-4", "10(-4)", "10 4" and "104" are powers whose superscript was lost.
_FLATTENED = r"\ ?\([-+]?[0-9]{1,2}\) | \ ?[-+]\ ?[0-9]{1,2}(?![0-9]) | \ ?[1-9][0-9]?(?![0-9]|\.[0-9])"
_POWER = re.compile(
    rf"""\ ?[×xX*·]\ ?10(?P<times>{_RAISED}|{_FLATTENED})
    | [\ .]10(?P<beside>{_RAISED}|-[1-9](?![0-9.]))
    | (?:[eE]|\ [eE](?=[-+]))(?P<e>\ ?[-+]\ ?[0-9]{{1,3}}|[0-9]{{1,3}})(?![0-9])
    | [\ -]?(?P<magnitude>{_MAGNITUDE})s?\b""",
    re.VERBOSE,
)
_NUMBER = re.compile(
    rf"""(?P<sign>[-+]\ ?|minus\ )?
    (?: 10(?P<power>{_RAISED}|(?:\ \(-|\([-+]?)[0-9]{{1,2}}(?:\.[0-9]+)?\)|\ ?-\ ?[1-9](?![0-9]|[.,][0-9]))
      | (?P<digits>[0-9]+\.[0-9]+(?=\.10\^)|{_DIGITS})
      | (?P<word>half\ a|a|{"|".join(_WORDS)})(?=\ (?:{_MAGNITUDE})\b) )""",
    re.VERBOSE,
)
# Web of Science leaves an "A" where the text had a no-break space.
_AFTER_LOST_SPACE = ("A degrees", "A mu ", "A °", "Â ")
_ERROR = re.compile(rf"\ ?(?P<bracket>\(\ ?)?±\ {{0,2}}(?:[AÂ]\ )?(?P<digits>{_DIGITS})", re.VERBOSE)
_LAST_DIGITS_ERROR = re.compile(r"\(([0-9]{1,2})\)")
_CLOSING = re.compile(r" ?\)")
_DECIMAL_COMMA = re.compile(r"0,[0-9]+|[0-9]+,(?:[0-9]{1,2}|[0-9]{4,})|[0-9]{4,},[0-9]+")
_DIGIT = re.compile(r"[0-9]")
_DIGIT_OR_WORD = re.compile(rf"[0-9]|\b(?:half a|a|{'|'.join(_WORDS)})(?= (?:{_MAGNITUDE})\b)")


@dataclass(slots=True)
class Term:
    """A number as written, before it takes a unit or a power of ten from its neighbours. Offsets are plain."""

    start: int
    end: int
    mantissa: float
    power: float | None = None
    bare_power: bool = False
    error: float | None = None
    error_power: float | None = None
    error_unit: str = ""
    unit: str = ""
    borrows_unit: bool = False
    borrows_power: bool = False
    fault: str | None = None


def openings(text: str) -> re.Pattern[str]:
    """What finds where this text's numbers may start. Few texts need the slower search for words."""
    return _DIGIT_OR_WORD if "llion" in text or "thousand" in text or "hundred" in text else _DIGIT


def scaled(mantissa: float, power: float | None) -> float:
    """Through the decimal spelling, so that 4.1 × 10^-4 is exactly 0.00041."""
    if not power or not math.isfinite(mantissa):
        return mantissa
    if power != int(power):
        return mantissa * math.pow(10, min(power, 300))
    digits, _, exponent = repr(mantissa).partition("e")
    return float(f"{digits}e{int(exponent or 0) + int(power)}")


def read_term(text: str, start: int) -> Term | None:
    match = _NUMBER.match(text, start)
    if match is None:
        return None
    term = Term(start, match.end(), 1.0)
    if match["power"]:
        term.power, term.bare_power = _exponent(match["power"]), True
    elif word := match["word"]:
        term.mantissa = float(_WORDS.index(word)) if word in _WORDS else 1.0 if word == "a" else 0.5
        term.power, term.end = read_power(text, term.end)
    else:
        term.mantissa = _digits(match["digits"], term)
        decimals = match["digits"].partition(".")[2]
        short = _LAST_DIGITS_ERROR.match(text, term.end)
        if short and (decimals or read_unit(text, short.end())[0]):
            term.error, term.end = scaled(float(short[1]), -len(decimals)), short.end()
        term.power, term.end = read_power(text, term.end)
    if text[term.end : term.end + 1] == "^" and text[term.end + 1 : term.end + 2].isdigit() and term.power is None:
        term.fault = "the number is malformed"
    if (match["sign"] or "+")[0] != "+":
        term.mantissa = -term.mantissa
    term.unit, term.end = read_unit(text, term.end)
    if " " in (match["digits"] or "") and _may_be_range(match["digits"], term.unit):
        term.fault = "it may be one number or two"
    _read_error(text, term)
    return term


def _may_be_range(digits: str, unit: str) -> bool:
    """ "250 400 nm" looks more like a range that lost its dash than like thousands, as "12 000 Da" does not."""
    first, _, second = digits.partition(" ")
    return second.isdigit() and first.isdigit() and int(first) < int(second) <= 5 * int(first) and unit in _SMALL_UNITS


def read_power(text: str, position: int) -> tuple[float | None, int]:
    match = _POWER.match(text, position)
    if match is None:
        return None, position
    if match["magnitude"]:
        further, end = read_power(text, match.end()) if match["magnitude"] == "hundred" else (None, match.end())
        return _MAGNITUDES[match["magnitude"]] + (further or 0), end
    return _exponent(match[match.lastgroup or 0]), match.end()


def read_unit(text: str, position: int) -> tuple[str, int]:
    start = position
    while start < position + 3 and text[start : start + 1] in (" ", "~"):
        start += 1
    if text.startswith(_AFTER_LOST_SPACE, start):
        start += 2
    end = unit_end(text, start)
    return (text[start:end].removeprefix("-"), end) if end > start else ("", position)


def _read_error(text: str, term: Term) -> None:
    match = _ERROR.match(text, term.end)
    if match is None:
        return
    term.error = _digits(match["digits"], term)
    term.error_power, end = read_power(text, match.end())
    unit, end = read_unit(text, end)
    if match["bracket"] and (closing := _CLOSING.match(text, end)):
        end = closing.end()
        if not unit and not term.unit:
            term.error_power, end = read_power(text, end)
            unit, end = read_unit(text, end)
    term.end = end
    if unit == "%" and not term.unit:  # "120 ± 5% MPa"
        term.unit, term.end = read_unit(text, end)
    if term.power is None and not term.unit:
        term.power, term.error_power = term.error_power, None
    elif term.error_power is None and term.power:
        # The error shares the power of ten, unless its size says otherwise: "1.2 × 10^4 ± 300".
        size = abs(term.mantissa)
        if term.error >= size if term.power > 0 else term.error < scaled(size, term.power):
            term.error_power = 0
    if term.unit and unit and unit != term.unit:
        term.error_unit = unit
    term.unit = term.unit or unit


def _digits(written: str, term: Term) -> float:
    if written.count(".") > 1 or len(written) > 30:
        term.fault = "the number is malformed"
        return math.nan
    if "," in written and _DECIMAL_COMMA.fullmatch(written):
        return float(written.replace(",", "."))
    return float(written.replace(",", "").replace(" ", "").replace("'", ""))


def _exponent(written: str) -> float:
    return float(re.sub(r"[\^* ()]", "", written))
