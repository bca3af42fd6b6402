"""The parts of the guidelines' Markdown that belong to each label."""

import re
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt

from guidelines.ontology import Label, Ontology
from guidelines.spelling import is_abbreviation

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_LIST_ITEM = re.compile(r"[-*+] ")
_MARKUP = re.compile(r"[\\`*_\[\]<>&]")
_BLOCK_OPENING = re.compile(r"^(\d*)([#~+.)-])")


@dataclass(frozen=True)
class Section:
    """Line numbers, from 0. It runs to the next heading that is no lower, or that names a label."""

    label: str
    level: int
    start: int
    body: int
    end: int


def label_sections(text: str, ontology: Ontology) -> list[Section]:
    headings = [
        (_label_named(inline.content, ontology), int(opening.tag[1]), opening.map[0], opening.map[1])
        for opening, inline in pairwise(MARKDOWN.parse(text))
        if opening.type == "heading_open" and opening.level == 0 and opening.map
    ]
    sections = []
    for position, (label, level, start, body) in enumerate(headings):
        if label:
            ends = (at for other, depth, at, _ in headings[position + 1 :] if other or depth <= level)
            sections.append(Section(label, level, start, body, next(ends, text.count("\n") + 1)))
    return sections


def lines_by_label(text: str, ontology: Ontology) -> dict[str | None, list[str]]:
    """The lines that say something, without labels' headings. Under None stand those outside labels' sections."""
    sections = label_sections(text, ontology)
    owners = {at: section for section in sections for at in range(section.start, section.end)}
    found: dict[str | None, list[str]] = {label: [] for label in (*ontology.names, None)}
    for at, line in enumerate(text.split("\n")):
        section = owners.get(at)
        if line.strip() and not (section and at < section.body):
            found[section.label if section else None].append(" ".join(line.split()))
    return found


def with_section(text: str, ontology: Ontology, label: Label) -> str:
    """The text with a section for the label, after the other labels' if it had none."""
    sections, lines = label_sections(text, ontology), text.split("\n")
    if any(section.label == label.name for section in sections):
        return text
    level, at = (sections[-1].level, sections[-1].end) if sections else (2, len(lines))
    description = _BLOCK_OPENING.sub(r"\1\\\2", literal(label.description.strip()))
    return _inserted(lines, at, f"{'#' * level} {label.name}\n\n{description}".strip())


def appended(text: str, ontology: Ontology, label: Label, block: str) -> str:
    """The text with Markdown added at the end of the label's section."""
    text = with_section(text, ontology, label)
    lines = text.split("\n")
    ends = (section.end for section in label_sections(text, ontology) if section.label == label.name)
    return _inserted(lines, next(ends, len(lines)), block)


def without_section(text: str, ontology: Ontology, name: str) -> tuple[str, str]:
    """The text without the label's section, and what that section said."""
    lines = text.split("\n")
    taken: list[str] = []
    for section in reversed(label_sections(text, ontology)):
        if section.label == name:
            taken[:0] = lines[section.body : section.end]
            del lines[section.start : section.end]
    return "\n".join(lines), "\n".join(taken).strip("\n")


def renamed(text: str, ontology: Ontology, old: str, new: str) -> str:
    """A name that is an ordinary word, such as "Material", changes only in its heading."""
    lines = text.split("\n")
    for section in label_sections(text, ontology):
        if section.label == old:
            lines[section.start] = re.sub(mention(old).pattern, new, lines[section.start], count=1, flags=re.IGNORECASE)
    text = "\n".join(lines)
    return mention(old).sub(new, text) if is_abbreviation(old) or "_" in old else text


def literal(text: str) -> str:
    """As Markdown that shows just this text, inside a line."""
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", text))


def mention(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(name)}(?![.-]?\w)")


def _label_named(heading: str, ontology: Ontology) -> str | None:
    """As in "POLYMER", "`POLYMER`" and "POLYMER: chains and blends", but not "Polymer blends"."""
    first = re.match(r"\W*([\w.-]*\w)\W*?(?:$|[:(,–—]| - )", heading)
    return ontology.resolve(first[1]) if first else None


def _inserted(lines: list[str], at: int, block: str) -> str:
    above, below = "\n".join(lines[:at]).rstrip("\n"), "\n".join(lines[at:])
    joins_list = _LIST_ITEM.match(block) and _LIST_ITEM.match(above.rpartition("\n")[2])
    return above + ("\n" if joins_list else "\n\n") + block + "\n" + (f"\n{below}" if below.strip() else "")
