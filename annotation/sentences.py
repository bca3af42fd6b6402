"""Sentence boundaries in scientific prose."""

import re

# A stop, any closing marks and citation numbers, then space. A blank line ends a sentence too.
_STOP = re.compile(r"""[.!?\n](?:(?<=\n)[^\S\n]*\n\s*|(?<!\n)["'”’)\]]{0,3}(?:\s+|(?<=[a-z]{3}\.)(?=[A-Z][a-z]+ )))""")
_LAST_WORD = re.compile(r"(?:[A-Za-z]\.)*[A-Za-z]+(?= ?$)")
_NEVER_LAST = re.compile(r"ca|approx|appr|e\.g|i\.e|vs|cf|viz|figs?|eqs?|refs?|dr|prof|st", re.IGNORECASE)
_LAST_BEFORE_A_WORD = re.compile(r"al|etc|no|wt|mol|vol|at|m?eq|m?equiv|resp|max|min|avg?|temp|conc|No|Co|Inc|Ltd|c")
_ORDINARY_WORD = re.compile(r"[a-z]+\b(?![-(\[])")


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space around it."""
    found = []
    start = len(text) - len(text.lstrip())
    for stop in _STOP.finditer(text, start):
        if stop[0][0] != "." or _ends_sentence(text, stop.start(), stop.end()):
            if sentence := text[start : stop.end()].rstrip():
                found.append((start, start + len(sentence)))
            start = stop.end()
    if rest := text[start:].rstrip():
        found.append((start, start + len(rest)))
    return found


def _ends_sentence(text: str, stop: int, following: int) -> bool:
    first = text[following : following + 1]
    if first in "%,;/)" or (first.islower() and _ORDINARY_WORD.match(text, following)):
        return False
    if text[max(stop - 7, 0) : stop].isalpha():
        return True
    word = _LAST_WORD.search(text[max(stop - 8, 0) : stop])
    if word is None:
        return True
    return not (_NEVER_LAST.fullmatch(word[0]) or (not first.isupper() and _LAST_BEFORE_A_WORD.fullmatch(word[0])))
