"""Property names that stand right before their value, as in "a peel strength of 4 N/cm"."""

import re
from collections.abc import Iterable, Iterator

from annotation.preannotation.matching import Hit, plural
from guidelines.dictionaries import Term

LONGEST_STATEMENT = 80
MOST_MODIFIERS = 3

_STATEMENT = (
    r"(?: ?\([^()]{1,30}\))?[ ,]*(?:(?:values?|of|is|was|are|were|up|to|as|high|low|about|around|approximately|ca\.|"
    r"only|from|in|the|range[sd]?|ranging|between|reach(?:e[sd]|ing)?|be|been|found|can|could|over|above|below|than|"
    r"less|more|(?:in|de)creased|equal|close|near(?:ly)?|exceeding|at|[=:(<>~∼≈≤≥]) ?){0,8}"
)
_STATED = re.compile(_STATEMENT)
_MODIFIER = re.compile(r"(?<![^\s(])[A-Za-z][\w{}/-]{1,24} \Z")
_NO_MODIFIER = re.compile(
    r"(?:an?|the|and|or|of|in|on|at|to|by|for|from|with|as|is|are|was|were|has|have|had|its|their|this|that|these|"
    r"both|while|whose|but|high|higher|low|lower|large|small|good|best|better|excellent|outstanding|superior|great|"
    r"remarkable|impressive|exceptional|ultra\w+|maxim\w+|minim\w+|optim\w+|average|mean|overall|peak|record|similar|"
    r"same|constant|moderate|stable|gave|give|show|exhibit|display|possess|\w+(?:est|ed|ly|[^su]s)|"
    r"(?:show|exhibit|hav|giv|reach|achiev|maintain|retain|us|increas|decreas|includ|yield|possess)ing) ",
    re.IGNORECASE,
)


def is_stated(text: str, name: Hit, value_start: int) -> bool:
    """Whether only words such as "of" and "was about" stand between a name and a value."""
    return 0 <= value_start - name.end < LONGEST_STATEMENT and bool(_STATED.fullmatch(text, name.end, value_start))


class OpenNames:
    """Finds names of which the dictionaries list only the last word."""

    def __init__(self, heads: Iterable[Term]) -> None:
        latest = {head.text.lower(): head for head in heads}
        self._heads = {form: head for text, head in latest.items() if head.used for form in (text, plural(text))}
        self._head = re.compile(rf" ({'|'.join(map(re.escape, self._heads))})\b(?={_STATEMENT}\Z)")
        self._any_head = re.compile(rf" ({'|'.join(map(re.escape, self._heads))})\b")

    def may_be_in(self, sentence: str) -> bool:
        return any(head in sentence for head in self._heads)

    def before(self, text: str, value_start: int, earliest: int) -> Hit | None:
        match = self._heads and self._head.search(text, max(value_start - LONGEST_STATEMENT, earliest), value_start)
        return self._name(text, match, earliest, MOST_MODIFIERS) if match else None

    def anywhere(self, text: str) -> Iterator[Hit]:
        """With no value to show that it is a name, only the one word before the last is taken in, if it is no verb."""
        for match in self._any_head.finditer(text) if self._heads else ():
            if not text.endswith("ing", 0, match.start()) and (name := self._name(text, match, 0, 1)):
                yield name

    def _name(self, text: str, match: re.Match[str], earliest: int, modifiers: int) -> Hit | None:
        start = match.start(1)
        for _ in range(modifiers):
            word = _MODIFIER.search(text, max(start - 26, earliest), start)
            if not word or _NO_MODIFIER.fullmatch(word[0]):
                break
            start = word.start()
        return Hit(start, match.end(), self._heads[match[1]]) if start < match.start(1) else None
