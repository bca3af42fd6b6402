"""Names that no dictionary could list, told by their shape."""

import re
from collections.abc import Iterator

from annotation.brackets import bracket_pairs

Stretch = tuple[int, int]
LONGEST_NAME = 300

_POLY = re.compile(r"(?:[Pp]oly|P(?=[(\[][A-Z\d]))(?: ?-?(?P<bracket>[(\[{])|(?P<word>(?:-[\w,']{1,4})?-?[a-z]{3,40}))")
_PREFIX = re.compile(r"(?:\b(?:[Cc]o|[Hh]omo|[Tt]er|[Bb]io|[Ff]luoro)|(?<![^\W_]))$")
_CHEMICAL_ENDING = re.compile(r"(?:[aeioy]ne|ide|ate|ole?|ester|ether|urea|[ro]in|acetal|ose|[rn]an)s?$")
_NEXT_WORD = re.compile(
    r"[ -](?:acid|oxide|glycol|alcohol|ether|ketone|[a-z]*(?:sulfone|sulphone|[ai]mide|imine|[ch]l?oride|fluoride|"
    r"sulfide|phthalate|[cn]rylate|acetate|[is]nate|onate|adipate|butyral|pyrrolidone|pyridine|siloxane|urethane))s?\b"
)
_BLOCK = re.compile(r"-(?:co|b|g|r|alt|ran|stat|block|graft)-")
_WORD = re.compile(r"[^\W_]+(?:_\{\w{1,6}\})?")
_MODIFIER = re.compile(
    r"\b(?:[Ss]ul(?:f|ph)onated|[Qq]uaterni[sz]ed|[Cc]hloromethylated|[Pp]hosphorylated|[Cc]arboxylated|"
    r"[Bb]rominated|[Cc]hlorinated|[Hh]ydrogenated|[Aa]minated|[Aa]cetylated) $"
)
_SAMPLE_NUMBER = re.compile(r"-?_\{\w{1,6}\}|-\d{1,4}[a-zA-Z]?\b(?![.,]\d| ?(?:wt|%|mol|vol))| \d{3}\b(?![.,]\d| ?\W)")
_CODE = re.compile(r"P(?<![\w-]P)(?:\d{1,2}[a-z]?|[A-Z\d][A-Za-z\d]*[A-Z][A-Za-z\d]*)(?:-[A-Z\d][A-Za-z\d]{0,11})*\b")
_LOCANTS = re.compile(r"(?<![^\s(/])(?:\d{1,2}'?|[NO]'?)(?:, ?(?:\d{1,2}|[NO])'{0,2}){0,5}-(?=[(\[]|[A-Za-z][a-z]{2})")
_NAME_PART = re.compile(r"[\w'-]+|,(?=\w)")
_COMPOUND_ENDING = re.compile(r"(?:[aeioy]ne|ide|ate|ole?|ic|yl|yde|ile|[ao]n|\))s?$")
_COMPOUND_WORD = re.compile(
    r" (?:acid|(?:di)?anhydride|(?:di)?chloride|bromide|ether|ester|ketone|sulfone|oxide|(?:di)?amine|"
    r"(?:di)?(?:meth)?acrylate|(?:di)?isocyanate|carbonate|methane|propane|benzene)s?\b"
)


class ChemicalNames:
    """Reads one text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._closing = bracket_pairs(text)

    def polymers(self) -> Iterator[Stretch]:
        """Names such as poly(ether sulfone)s, polyvinyl butyral and P(VDF-TrFE)."""
        reached = 0
        for match in _POLY.finditer(self._text):
            prefix = _PREFIX.search(self._text, max(match.start() - 7, 0), match.start())
            if match.start() >= reached and prefix and (end := self._polymer_end(match)):
                reached = end
                yield prefix.start(), end

    def codes(self) -> Iterator[Stretch]:
        """Abbreviations and sample codes in the usual style for polymers: P2, PBDTTT-C."""
        return (match.span() for match in _CODE.finditer(self._text))

    def compounds(self) -> Iterator[Stretch]:
        """Systematic names that open with locants, such as 1,4-bis(4-aminophenoxy)benzene."""
        end = 0
        for match in _LOCANTS.finditer(self._text):
            if match.start() < end:
                continue
            end = match.end()
            while end - match.start() < LONGEST_NAME:
                part = _NAME_PART.match(self._text, end)
                if not part and not (closing := self._bracket_end(end)):
                    break
                end = part.end() if part else closing
            if end - match.end() > 5 and _COMPOUND_ENDING.search(self._text, end - 5, end):
                while word := _COMPOUND_WORD.match(self._text, end):
                    end = word.end()
                yield match.start(), end

    def whole_polymer(self, start: int, end: int, abbreviated: bool) -> Stretch:
        """Widens a polymer's name over further blocks, a sample number and words that change its chemistry."""
        text = self._text
        while end - start < LONGEST_NAME and (block := _BLOCK.match(text, end)):
            poly, word = _POLY.match(text, block.end()), _WORD.match(text, block.end())
            if not (further := (poly and self._polymer_end(poly)) or (word and word.end())):
                break
            end = further
        if abbreviated and (number := _SAMPLE_NUMBER.match(text, end)) and number[0][0] != " ":
            end = number.end()
        elif text[start].isupper() and text[end - 1].islower() and (number := _SAMPLE_NUMBER.match(text, end)):
            end = number.end()
        modifier = _MODIFIER.search(text, max(start - 18, 0), start) if text[start - 3 : start] == "ed " else None
        return modifier.start() if modifier else start, end

    def _bracket_end(self, opening: int) -> int:
        closing = self._closing.get(opening, -1)
        return closing + 1 if closing - opening < LONGEST_NAME else 0

    def _polymer_end(self, match: re.Match[str]) -> int:
        text, end = self._text, match.end()
        if match["bracket"]:
            end = self._bracket_end(end - 1)
            # Not poly(A), the nucleic acid, nor P(E), a probability.
            if end - match.end() < (3 if len(match[0]) > 2 else 7):
                return 0
            if len(match[0]) == 2 and not re.search(r"[A-Z][a-z\d]*-[\w-]*[A-Z]", text[match.end() : end]):
                return 0
            tail = _WORD.match(text, end)
            return tail.end() if tail else end
        if text[end : end + 1].isalpha():
            return 0
        for _ in range(3):
            if word := _NEXT_WORD.match(text, end):
                end = word.end()
        return end if end > match.end() or _CHEMICAL_ENDING.search(match["word"]) else 0
