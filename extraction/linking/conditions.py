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
    scopes = [(*scope, group) for group in groups for scope in _scopes(text, sentence, links, group[0].start)]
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


def _scopes(text: str, sentence: Sentence, links: Sequence[Link], start: int) -> list[tuple[float, list[Link]]]:
    """The values that a condition at this offset governs, with how closely it binds them: the lowest first."""
    before = [link for link in links if link.value.end <= start]
    after = [link for link in links if link.value.start > start]
    place = start / len(text)
    last = before[-1] if before else None
    if after and (not last or last.value.end <= after[0].name.start < start or _opens_clause(text, last, start)):
        name = after[0].name
        if name.start - start > 60 and not _FRONTED.fullmatch(text, last.value.end if last else sentence.start, start):
            return []
        # Between a name and its value, or just before the name, it qualifies that name alone.
        is_own = name.start < start or text[start : name.start].strip().lower().endswith("temperature")
        return [(2 - place, [link for link in after if not is_own or link.name is name])]
    if not last or _NEW_STATEMENT.search(text, last.value.end, start):
        return []
    listed = [link for link in before if link.run == last.run]
    related = [link for link in before if link.name is last.name or _are_kin(link.name, last.name)]
    return [(place, listed), (2 + place, related)]


def _are_kin(name: Name, other: Name) -> bool:
    """As are "dielectric constant" and "dielectric loss", which one measurement gives."""
    ours, theirs = name.full_text.casefold().split(), other.full_text.casefold().split()
    return ours != theirs and (ours[0] == theirs[0] or ours[-1] == theirs[-1] != "temperature")


def _opens_clause(text: str, link: Link, start: int) -> bool:
    words = text[max(link.value.end, start - 40) : start].lower().split()
    return any(word in ("while", "whereas", "but", "and") or word.endswith(";") for word in words[-2:-1])
