"""Signs that a line break stands in the middle of a sentence."""

import re

_END = re.compile(r"""[.!?]["'”’)\]]*(?:</\w+>)*\s*\Z""")
_LOWER_CASE_WORD = re.compile(r"\s*[a-z]{2,}(?:-[a-z]+)*[,;.]?(?:\s|\Z)")
LONGEST_ENDING = 40


def ends_sentence(text: str) -> bool:
    return bool(_END.search(text.rstrip()[-LONGEST_ENDING:]))


def starts_mid_sentence(text: str) -> bool:
    return bool(_LOWER_CASE_WORD.match(text))
