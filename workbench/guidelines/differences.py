"""What differs between two states of the guidelines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from guidelines.ontology import Ontology

CONTEXT_LINES = 1
MOST_WORDS_COMPARED = 2000

Piece = tuple[str, bool]
"""Part of a line, and whether it is among the words that changed."""


@dataclass(frozen=True)
class Line:
    sign: Literal[" ", "-", "+"]
    pieces: list[Piece]


@dataclass(frozen=True)
class Hunk:
    heading: str
    lines: list[Line]


def label_changes(old: Ontology, new: Ontology) -> Iterator[str]:
    yield from (f"{name} is removed." for name in old.names if not new.resolve(name))
    for label in new.labels:
        earlier = {one.name: one for one in old.labels if new.resolve(one.name) == label.name}
        if not earlier:
            yield f"{label.name} is a new label, with the role {label.role}."
            continue
        own = earlier.pop(next((name for name in (label.name, *label.aliases) if name in earlier), min(earlier)))
        if own.name != label.name:
            yield f"{own.name} is now called {label.name}."
        yield from (f"{name} is merged into {label.name}." for name in earlier)
        for field in ("role", "description", "colour"):
            if (was := getattr(own, field)) != (present := getattr(label, field)):
                yield f"The {field} of {label.name} changes from “{was or ''}” to “{present or ''}”."
        if own.name == label.name and not earlier and own.aliases != label.aliases:
            yield f"The other names of {label.name} are now: {', '.join(label.aliases) or 'none'}."
    if lost := sorted(set(old.roles.values()) - set(new.roles.values())):
        yield f"No label has the role {' or '.join(lost)} any more, so records lose what depends on it."
    if [name for name in new.names if name in old.names] != [name for name in old.names if name in new.names]:
        yield "The labels have a new order, and so new hotkeys."
    if (old.name, old.candidate_words) != (new.name, new.candidate_words):
        yield f"The ontology is called {new.name}; its candidate words: {', '.join(new.candidate_words) or 'none'}."


def text_changes(old: str, new: str) -> list[Hunk]:
    before, after = old.splitlines(), new.splitlines()
    hunks = []
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(CONTEXT_LINES):
        lines = []
        for kind, old_start, old_end, start, end in group:
            if kind == "equal":
                lines += [Line(" ", [(line, False)]) for line in after[start:end]]
            else:
                lines += _compared(before[old_start:old_end], after[start:end])
        kind, _, _, start, _ = next(step for step in group if step[0] != "equal")
        heading = next((line for line in reversed(after[: start + (kind != "delete")]) if line.startswith("#")), "")
        hunks.append(Hunk(heading.lstrip("# "), lines))
    return hunks


def _compared(removed: list[str], added: list[str]) -> list[Line]:
    """Words are compared where lines correspond one to one."""
    if len(removed) != len(added):
        return [*(Line("-", [(line, False)]) for line in removed), *(Line("+", [(line, False)]) for line in added)]
    lines = []
    for pair in zip(removed, added, strict=True):
        old, new = (re.split(r"(\W)", line, maxsplit=MOST_WORDS_COMPARED) for line in pair)
        steps = SequenceMatcher(None, old, new).get_opcodes()
        lines.append(Line("-", [("".join(old[start:end]), kind != "equal") for kind, start, end, _, _ in steps]))
        lines.append(Line("+", [("".join(new[start:end]), kind != "equal") for kind, _, _, start, end in steps]))
    return lines
