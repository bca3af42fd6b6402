"""Names that no dictionary could list, told by their shape."""

import re
from collections.abc import Iterator

from annotation.brackets import after_bracket

Stretch = tuple[int, int]
LONGEST_NAME = 300
LONGEST_CODE = 40

_POLY = re.compile(
    r"[Pp](?:oly|(?<=P)(?=[(\[]))(?: ?-?(?P<bracket>[(\[{])|(?P<locants>-\d[\d,']{0,8}-(?=[(\[]))|"
    r"(?P<word>(?:-[\w,']{1,4}(?=-))?-?[a-z]{3,40}))"
)
_PREFIX = re.compile(r"(?:\b(?:[Cc]o-?|[Hh]omo|[Tt]er|[Bb]io|[Ff]luoro)|(?<![^\W_]))\Z")
_COMONOMERS = re.compile(r"[A-Z][a-z\d]*[-/][\w-]*[A-Z]")
_POLYMER_ENDING = re.compile(r"(?:[aeioy]ne|ide|ate|ole|ester|ether|urea|[ro]in|acetal|ose|[rn]an)s?\Z")
_NEXT_WORD = re.compile(
    r"[ -](?:acid|oxide|glycol|alcohol|ether|ketone|[a-z]{0,20}(?:sulfone|sulphone|[ai]mide|imine|[ch]l?oride|fluoride|"
    r"sulfide|phthalate|[cn]rylate|acetate|[is]nate|onate|adipate|butyral|pyrrolidone|pyridine|siloxane|urethane))s?\b"
)
_AFTER_RADICAL = re.compile(r" [a-z]{3,20}(?:ate|ide|[io]ne|ole?|al)s?\b")
_BLOCK = re.compile(r"-(?:co|b|g|r|alt|ran|stat|block|graft)-")
_WORD = re.compile(r"[^\W_]+(?:_\{\w{1,6}\})?")
_MODIFIER = re.compile(
    r"\b(?:[Ss]ul(?:f|ph)onated|[Qq]uaterni[sz]ed|[Cc]hloromethylated|[Pp]hosphorylated|[Cc]arboxylated|"
    r"[Bb]rominated|[Cc]hlorinated|[Hh]ydrogenated|[Aa]minated|[Aa]cetylated) \Z"
)
_NOT_AN_AMOUNT = r"\b(?![.,]\d| ?(?:wt|%|mol|vol|phr))"
_CODE_AFTER = re.compile(
    rf"_\{{\w{{1,6}}\}}|-\d{{1,4}}(?:\.\d{{1,2}}|[a-zA-Z]{{1,3}})?{_NOT_AN_AMOUNT}|"
    r"(?:-[a-z]{1,2})?-[a-z]?[A-Z](?![a-z]{3})[A-Za-z\d]{0,11}\b"
)
_CODE_BEFORE = re.compile(r"(?<![\w-])(?:(?:[A-Z\d][A-Za-z\d]?[A-Z\d]{0,8}|[a-zα-ω]|co)-){1,3}\Z")
_TRADE_GRADE = re.compile(rf"[®™]?[ -]?N?\d{{3,4}}{_NOT_AN_AMOUNT}(?! ?[°×]| [kMGmn]?(?:Pa|S|m|K)\b)")
_CODE = re.compile(r"P(?<![\w{]P)(?:\d{1,2}[a-z]?|[A-Z\d][a-z\d]{0,6}[A-Z][A-Za-z\d]{0,12})\b")
_ORDINARY_WORD = re.compile(r"(?=.{6})(?:[^AEIOU\d]{1,3}[AEIOU]{1,2}){2,}[^AEIOU\d]{0,3}|.*[a-z]{4}")
_AFTER_SAMPLE = re.compile(
    r" (?:(?:co)?polymer|membrane|film|hydrogel|elastomer|(?:nano)?composite|blend|network|resin|exhibit|possess|show)"
)
_BEFORE_SAMPLE = re.compile(r"(?:olymer|embrane|ydrogel|lastomer)s? \(?([\w/-]{2,40})")
_SAMPLE_CODE = re.compile(r"(?!.*[a-z]{4})(?=.*[A-Z].*[A-Z\d])[^\W_]+(?:-[^\W_]+)*")
_LOCANTS = re.compile(r"[\dNO](?<![^\s(/].)\d?'?(?:, ?(?:\d{1,2}|[NO])'{0,2}){0,5}-(?=[(\[]|[A-Za-z][a-z]{2})")
_NAME_PART = re.compile(r"[\w'-]+|,(?=\w)")
_COMPOUND_ENDING = re.compile(r"(?:[aeioy]ne|ide|ate|ole?|yde|ile|acid|ether|ester|lactam|furan)s?\Z")
_COMPOUND_WORD = re.compile(
    r" (?:acid|ether|ester|[a-z]{0,20}(?:anhydride|chloride|bromide|ketone|sulfone|oxide|amine|acrylate|isocyanate|"
    r"carbonate|methane|propane|benzene|(?:phen|vin)yl))s?\b"
)
_ANION = re.compile(
    r"(?: [a-z]{3,12}(?:ium|um|on|ese|er|ickel|alt|inc|in|ead|uth|ony|en)){0,3} "
    r"(?:mono?|di|tri|tetra?|pent|hexa|sesqui|oxy)?"
    r"(?:(?:(?:hydr|per)?ox|sul(?:f|ph)|selen|tellur|nitr|carb|bor|silic|phosph|arsen|antimon|fluor|chlor|brom|iod|hydr"
    r"|hal|chalcogen)ide|(?:titan|zircon|niob|tantal|vanad|tungst|molybd|alumin|silic|phosph|sul(?:f|ph)|carbon|bor"
    r"|stann|ruthen|irid|nickel|cupr|mangan)ate|(?:ferr|mangan|cobalt|chrom)ite)s?\b"
)


def with_anion(text: str, end: int) -> int:
    """The end of a compound's name that opens with an element's, as "germanium dioxide" does."""
    anion = _ANION.match(text, end)
    return anion.end() if anion else end


def polymer_names(text: str) -> Iterator[Stretch]:
    """Names such as poly(ether sulfone)s, polyvinyl butyral and P(VDF-TrFE)."""
    reached = 0
    for match in _POLY.finditer(text):
        end = match.start() >= reached and _polymer_end(text, match)
        if end and (prefix := _PREFIX.search(text, max(match.start() - 7, 0), match.start())):
            reached = end
            yield prefix.start(), end


def polymer_codes(text: str) -> Iterator[Stretch]:
    """Abbreviations and sample codes in the usual style for polymers: P2, PBDTTT."""
    return (match.span() for match in _CODE.finditer(text) if not _ORDINARY_WORD.fullmatch(match[0]))


def sample_codes(text: str) -> set[str]:
    """Codes that the words around them show to be samples: "the X1 membrane", "copolymer X1", "X1 exhibited"."""
    codes = set()
    for cue in _AFTER_SAMPLE.finditer(text):
        codes.add(text[max(cue.start() - LONGEST_CODE, 0) : cue.start()].rpartition(" ")[2])
    codes.update(match[1] for match in _BEFORE_SAMPLE.finditer(text))
    return {part for code in codes for part in code.split("/") if _SAMPLE_CODE.fullmatch(part)}


def compound_names(text: str) -> Iterator[Stretch]:
    """Systematic names that open with locants, such as 1,4-bis(4-aminophenoxy)benzene."""
    end = 0
    for match in _LOCANTS.finditer(text):
        if match.start() < end:
            continue
        end = _systematic_end(text, match.start(), match.end())
        if end - match.end() > 5 and _COMPOUND_ENDING.search(text, end - 7, end):
            yield match.start(), end


def with_blocks_and_modifier(text: str, start: int, end: int) -> Stretch:
    """Widens a polymer's name over further blocks and over a word that changes its chemistry."""
    while end - start < LONGEST_NAME and (block := _BLOCK.match(text, end)):
        poly, word = _POLY.match(text, block.end()), _WORD.match(text, block.end())
        if not (further := (poly and _polymer_end(text, poly)) or (word and word.end())):
            break
        end = further
    modifier = text.endswith("ed ", 0, start) and _MODIFIER.search(text, max(start - 18, 0), start)
    return modifier.start() if modifier else start, end


def whole_code(text: str, start: int, end: int, earliest: int, latest: int) -> Stretch:
    """Widens an abbreviation to the sample code that it is part of, such as c-PBI-30, within the given limits."""
    while (part := _CODE_AFTER.match(text, end)) and part.end() <= min(latest, start + LONGEST_NAME):
        end = part.end()
    prefix = text.endswith("-", 0, start) and _CODE_BEFORE.search(text, max(start - 30, earliest), start)
    return prefix.start() if prefix else start, end


def with_grade(text: str, end: int) -> int:
    """The end of a trade name with its number, as in Nafion 117."""
    grade = _TRADE_GRADE.match(text, end)
    return grade.end() if grade else end


def _systematic_end(text: str, start: int, end: int) -> int:
    while end - start < LONGEST_NAME:
        part = _NAME_PART.match(text, end) or _COMPOUND_WORD.match(text, end)
        further = part.end() if part else text.startswith(("(", "[", "{"), end) and after_bracket(text, end)
        if not further:
            break
        end = further
    return end


def _polymer_end(text: str, match: re.Match[str]) -> int:
    end = match.end()
    if match["locants"]:
        return _systematic_end(text, match.start(), end)
    if match["bracket"]:
        end = after_bracket(text, end - 1)
        inside = text[match.end() : end]
        # Not poly(A), the nucleic acid, nor P(E), a probability.
        if len(inside) < 3 or (len(match[0]) == 2 and not _COMONOMERS.search(inside)):
            return 0
        tail = _WORD.match(text, end)
        return tail.end() if tail else end
    if text[end : end + 1].isalpha():
        return 0
    # A hyphen after "poly" mostly joins an ordinary word, as in poly-crystalline, so a chemical one must follow.
    if match["word"].startswith("-") and match["word"].count("-") == 1 and not match["word"].endswith(("yl", "ene")):
        return 0
    if match["word"].endswith("yl") and (word := _AFTER_RADICAL.match(text, end)):
        end = word.end()
    for _ in range(3 if match["word"].endswith(("yl", "ene", "ic", "ether", "ester", "amide")) else 0):
        if word := _NEXT_WORD.match(text, end):
            end = word.end()
    return end if end > match.end() or _POLYMER_ENDING.search(match["word"]) else 0
