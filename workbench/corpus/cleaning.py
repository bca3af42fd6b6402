"""Cleaning an abstract's text, once, on import."""

import re
from typing import NamedTuple

from workbench.corpus.characters import mend_encoding, unify_characters
from workbench.corpus.copyright import split_copyright
from workbench.corpus.language import split_foreign
from workbench.corpus.latex import strip_latex
from workbench.corpus.markup import strip_markup

COPYRIGHT = "copyright line"
FOREIGN = "not in English"

_HEADING = re.compile(
    r"(?:(?i:abstract|summary) ?(?:[:.—]|-+(?![\d.a-z]))|(?:Abstract|ABSTRACT) ?(?=[A-Z][a-zA-Z ]|©|\dD )) ?"
)
# In "-10--5" the second dash may be a minus sign, and in "SO42--ZrO2" the first is a charge.
_RANGE_DASH = re.compile(r"(?P<negative>(?<![\w-])-[\d.]+--(?=\d))|(?<!-)--(?!-)")


class Cleaned(NamedTuple):
    text: str
    removed: dict[str, str]
    """The passages taken out, by reason."""


def plain_text(text: str) -> str:
    """The same words without markup, and with scripts as _{…} and ^{…}."""
    text = strip_latex(strip_markup(mend_encoding(text)))
    if "--" in text:
        text = _RANGE_DASH.sub(_range_dash, text).replace("---", "—")
    if "``" in text:
        text = re.sub(r"``([^`]*?)(?:''|\")", r'"\1"', text)
    return unify_characters(text)


def clean(text: str) -> Cleaned:
    text, notice = split_copyright(_without_heading(plain_text(text)))
    text, foreign = split_foreign(_without_heading(text))
    return Cleaned(text, {reason: part for reason, part in ((COPYRIGHT, notice), (FOREIGN, foreign)) if part})


def _without_heading(text: str) -> str:
    while heading := _HEADING.match(text):
        text = text[heading.end() :]
    return text


def _range_dash(dash: re.Match[str]) -> str:
    before, after = dash.string[dash.start() - 1 : dash.start()], dash.string[dash.end() : dash.end() + 1]
    if dash["negative"] or (before.isdigit() and after.isalpha()):
        return dash[0]
    # After a word, a hyphen would make the next number negative.
    return "—" if after.isdigit() and not (before.isdigit() or before in "%°") else "-"
