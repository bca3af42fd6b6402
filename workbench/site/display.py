"""Template filters. Users' text is escaped before any markup is added to it."""

import re
from collections.abc import Iterable
from datetime import datetime

from flask import Flask
from markupsafe import Markup, escape

from annotation.documents import Span
from workbench.site.context import current_workspace
from workbench.site.paging import page_address

_SCRIPT = re.compile(r"([_^])\{([^{}]*)\}")


def install(app: Flask) -> None:
    app.jinja_env.filters.update(
        scripts=scripts, highlight=highlight, counted=counted, duration=duration, moment=moment
    )
    app.jinja_env.globals["page_address"] = page_address
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True


def scripts(text: str | None) -> Markup:
    """Shows `_{…}` and `^{…}` as sub- and superscripts."""

    def tag(match: re.Match[str]) -> str:
        name = "sub" if match[1] == "_" else "sup"
        return f"<{name}>{match[2]}</{name}>"

    return Markup(_SCRIPT.sub(tag, str(escape(text or ""))))


def highlight(text: str, spans: Iterable[Span], start: int = 0, end: int | None = None) -> Markup:
    """`text[start:end]` with spans marked in their labels' colours. Of overlapping spans, the first is shown whole."""
    colours = current_workspace().guidelines.ontology.colours
    end = len(text) if end is None else end
    pieces, position = [], start
    for span in sorted(spans):
        first, last = max(span.start, position), min(span.end, end)
        if first < last:
            mark = Markup('<mark class="span" style="--label: {}" title="{}">{}</mark>')
            pieces.append(scripts(text[position:first]))
            pieces.append(mark.format(colours.get(span.label, "#6c757d"), span.label, scripts(text[first:last])))
            position = last
    return Markup().join([*pieces, scripts(text[position:end])])


def counted(number: int, noun: str = "") -> str:
    return f"{number:,} {noun}{'s' if noun and number != 1 else ''}".strip()


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def moment(stored: str | None) -> str:
    return datetime.fromisoformat(stored).astimezone().strftime("%Y-%m-%d %H:%M") if stored else "–"
