"""Which values each condition applies to."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from extraction.conditions import Condition
from extraction.linking.names import Link
from extraction.sentence import Name, Sentence

_NEW_STATEMENT = re.compile(r"\b(?:and|which|but|while|whereas) (?:[^\W\d]+ ){2}|;")
_FRONTED = re.compile(r"(?:\W*+[^\W\d]++){0,7}\W*")


def link_conditions(
    text: str, sentence: Sentence, links: Sequence[Link], conditions: Sequence[Condition]
) -> dict[Link, list[dict[str, Any]]]:
    """Each value gets at most one condition of a kind, and one that follows it beats one that opens the sentence."""
    if not conditions:
        return {link: [] for link in links}
    chosen: dict[Link, dict[str, dict[str, Any]]] = {link: {} for link in links}
    groups = [list(group) for _, group in groupby(conditions, lambda condition: condition.group)]
    scopes = [(*_scope(text, sentence, links, group[0].start), group) for group in groups]
    for _, governed, group in sorted(scopes, key=lambda scope: scope[0]):
        for kind in dict.fromkeys(condition.fields["name"] for condition in group):
            listed = [condition for condition in group if condition.fields["name"] == kind]
            targets = [link for link in governed if link.value.start not in {one.start for one in listed}]
            for name in dict.fromkeys(link.name for link in targets):
                own = [link for link in targets if link.name is name]
                if len(listed) == 1:
                    pairs = [(link, listed[0]) for link in own]
                else:
                    own = own if len(own) == len(listed) else targets
                    pairs = list(zip(own, listed, strict=True)) if len(own) == len(listed) else []
                for link, condition in pairs:
                    chosen[link].setdefault(kind, condition.fields)
    return {link: [dict(fields) for fields in kinds.values()] for link, kinds in chosen.items()}


def _scope(text: str, sentence: Sentence, links: Sequence[Link], start: int) -> tuple[float, list[Link]]:
    """How closely a condition at this offset binds (the lowest first), and the values that it governs."""
    before = [link for link in links if link.value.end <= start]
    after = [link for link in links if link.value.start > start]
    if after and (
        not before or before[-1].value.end <= after[0].name.start < start or _opens_clause(text, before[-1], start)
    ):
        # Between a name and its value, or just before the name, it qualifies that name alone.
        own = after[0].name.start < start or text[start : after[0].name.start].strip().lower().endswith("temperature")
        opening = max(sentence.start, before[-1].value.end if before else 0)
        is_near = after[0].name.start - start < 60 or _FRONTED.fullmatch(text, opening, start)
        after = after if is_near else []
        return 2 - start / len(text), [link for link in after if not own or link.name is after[0].name]
    if not before:
        return 0, []
    last = before[-1]
    if _NEW_STATEMENT.search(text, last.value.end, start):
        return 0, []
    return start / len(text), [
        link for link in before if link.run == last.run or link.name is last.name or _are_kin(link.name, last.name)
    ]


def _are_kin(name: Name, other: Name) -> bool:
    """As are "dielectric constant" and "dielectric loss", which one measurement gives."""
    ours, theirs = name.full_text.casefold().split(), other.full_text.casefold().split()
    return ours != theirs and (ours[0] == theirs[0] or ours[-1] == theirs[-1] != "temperature")


def _opens_clause(text: str, link: Link, start: int) -> bool:
    words = text[max(link.value.end, start - 40) : start].lower().split()
    return any(word in ("while", "whereas", "but", "and") or word.endswith(";") for word in words[-2:-1])
