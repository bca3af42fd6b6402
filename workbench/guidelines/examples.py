"""Examples in the guidelines: writing a decided case as one, and reading them back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from annotation.documents import Span
from annotation.sentences import sentences
from workbench.guidelines.drafts import change_draft
from workbench.guidelines.labels import require_label
from workbench.guidelines.sections import MARKDOWN, appended, lines_by_label, literal
from workbench.store.guidelines import Content
from workbench.workspace import Workspace

CONTEXT_WORDS = 6
REFUSAL = "- Not "
_QUOTED = re.compile(r'["“]([^"“”]{2,60})["”]')


@dataclass(frozen=True)
class Example:
    wording: str
    keep: bool | None
    """Whether it has the label of its section. None if it is merely spoken of."""


def add_example(workspace: Workspace, text: str, span: Span, author: str, *, keep: bool = True) -> None:
    """Put the span, in its context, under its label in the draft. Without `keep` it shows what is not labelled."""
    line = example_line(text, span, keep)

    def add(content: Content) -> Content:
        label = require_label(content.ontology, span.label)
        if line in lines_by_label(content.text, content.ontology)[label.name]:
            return content
        return replace(content, text=appended(content.text, content.ontology, label, line))

    change_draft(workspace, author, f"Added the example “{' '.join(text[span.start : span.end].split())}”", add)


def example_line(text: str, span: Span, keep: bool) -> str:
    marked = text[span.start : span.end]
    start, end = span.end - len(marked.lstrip()), span.start + len(marked.rstrip())
    around = [stretch for stretch in sentences(text) if stretch[0] < end and start < stretch[1]] or [(start, end)]
    before, after = text[around[0][0] : start], text[end : around[-1][1]]
    if len(words := list(re.finditer(r"\S+", before))) > CONTEXT_WORDS:
        before = "… " + before[words[-CONTEXT_WORDS].start() :]
    if len(words := list(re.finditer(r"\S+", after))) > CONTEXT_WORDS:
        after = after[: words[CONTEXT_WORDS - 1].end()] + " …"
    before, marked, after = map(literal, (before, text[start:end], after))
    if not keep:
        return f"{REFUSAL}*{marked}* in “{before}{marked}{after}”"
    # Markdown sees no bold in "**poly(lactide)**s", unless the letter outside is written as an entity.
    if not marked[:1].isalnum():
        before = re.sub(r"[^\s!-/:-@\[-`{-~]$", _entity, before)
    if not marked[-1:].isalnum():
        after = re.sub(r"^[^\s!-/:-@\[-`{-~]", _entity, after)
    return f"- “{before}**{marked}**{after}”"


def examples_in(line: str) -> Iterator[Example]:
    """What is bold, else what a refusal names, else what stands in quotation marks."""
    parts = MARKDOWN.parseInline(line)[0].children or []
    for tag, keep in (("strong", True), ("em", False)):
        found = [
            Example(part.content, keep)
            for opening, part in pairwise(parts)
            if opening.type == f"{tag}_open" and part.content
        ]
        if found and (keep or line.startswith(REFUSAL)):
            yield from found
            return
    yield from (Example(quoted, None) for quoted in _QUOTED.findall("".join(part.content for part in parts)))


def _entity(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"
