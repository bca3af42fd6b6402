"""Sorting spans by the part they play, and mending the slips that annotators and models often make."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter

from annotation.documents import Span
from annotation.quantities import find_quantities
from extraction.materials.resolver import MATERIAL_ROLES, POLYMER_ROLES
from extraction.properties import PropertyIndex
from guidelines.ontology import Role

_NO_PROPERTY = re.compile(r"poly[(\[].*|RH|(?:relative )?humidity")
_LOCANTS = re.compile(r"[\d,' ]+-[(\[a-zA-Z]")
_DERIVED = re.compile(r"\b(?:sul(?:f|ph)onat|quaterni[sz]|(?:chlor|brom)(?:in|omethyl)at)ed $", re.IGNORECASE)


@dataclass(slots=True)
class SortedSpans:
    materials: list[Span] = field(default_factory=list)
    names: list[Span] = field(default_factory=list)
    values: list[Span] = field(default_factory=list)
    amounts: list[Span] = field(default_factory=list)
    first_polymer: float = math.inf
    """Where the first polymer or polymer class is named."""


def sort_spans(text: str, spans: Iterable[Span], roles: Mapping[str, Role], index: PropertyIndex) -> SortedSpans:
    found = SortedSpans()
    for span in sorted(spans, key=attrgetter("start")):
        role, written = roles.get(span.label), text[span.start : span.end]
        if role is Role.VALUE:
            found.values.append(span)
        elif role is Role.AMOUNT:
            found.amounts.append(span)
        elif role is Role.PROPERTY:
            if _is_quantity(written):
                found.values.append(span)
            elif not _NO_PROPERTY.fullmatch(written):
                found.names.append(span)
        elif role in MATERIAL_ROLES and index.is_name(written):
            found.names.append(span)
        elif role in MATERIAL_ROLES and not _is_quantity(written):
            if role in POLYMER_ROLES:
                span = _with_derivation(text, span)
                found.first_polymer = min(found.first_polymer, span.start)
            found.materials.append(span)
    return found


def _is_quantity(written: str) -> bool:
    """Codes such as "2a", "2L" and "11" are not."""
    if not written[:1].isdigit() or not (" " in written or "." in written) or _LOCANTS.match(written):
        return False
    return any(found.end - found.start == len(written) for found in find_quantities(written)[:1])


def _with_derivation(text: str, span: Span) -> Span:
    """Sulfonated PEEK is not PEEK, even if the span leaves the first word out."""
    if text[span.start - 3 : span.start] != "ed ":
        return span
    word = _DERIVED.search(text, max(span.start - 20, 0), span.start)
    return replace(span, start=word.start()) if word else span
