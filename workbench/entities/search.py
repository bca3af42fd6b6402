"""The abstracts that name some entities and not others, and what else they name."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from guidelines.errors import UserError
from workbench.entities.names import Named, Names
from workbench.store import entities as store
from workbench.workspace import Workspace

MOST_TERMS = 20
LONGEST_TERM = 1000
SUGGESTIONS = 5
_EITHER = re.compile(r" \| | OR ")
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Term:
    typed: str
    wanted: bool
    """False if abstracts must not name it."""
    meanings: list[Named]
    unknown: list[str]
    """The names in it that no abstract has."""
    suggestions: list[Named]


@dataclass(frozen=True)
class Counted(Named):
    abstracts: int


@dataclass(frozen=True)
class Abstract:
    key: int
    id: str
    doi: str | None
    year: int | None
    title: str | None
    text: str


@dataclass(frozen=True)
class Found:
    terms: list[Term]
    total: int
    abstracts: list[Abstract]
    """Those of the page that was asked for, in the order of their import."""
    alongside: dict[str, list[Counted]]
    """By label, what the most abstracts name besides the terms."""


def search_entities(
    workspace: Workspace,
    wanted: Sequence[str],
    unwanted: Sequence[str],
    *,
    top: int,
    limit: int,
    offset: int = 0,
) -> Found:
    """With no terms, every abstract that names anything. A term may offer alternatives: "ZnO OR TiO2"."""
    asked = [(term.strip(), flag) for terms, flag in ((wanted, True), (unwanted, False)) for term in terms]
    asked = [(term, flag) for term, flag in dict.fromkeys(asked) if term]
    if sum(len(_EITHER.split(term)) for term, _ in asked) > MOST_TERMS or any(len(t) > LONGEST_TERM for t, _ in asked):
        raise UserError(f"A search takes {MOST_TERMS} names of {LONGEST_TERM:,} characters at most. Leave some out.")
    db = workspace.db
    db.execute("savepoint entity_search")  # So that a run that finishes meanwhile is not half seen.
    try:
        names = Names(workspace)
        index = _Index(db)
        terms, keys = zip(*(_read_term(names, *term) for term in asked), strict=True) if asked else ((), ())
        matching = index.matching([(theirs, term.wanted) for term, theirs in zip(terms, keys, strict=True)])
        counts = index.counts(matching, names.groups)
        for term, theirs in zip(terms, keys, strict=True):
            if len(term.meanings) == 1 and not term.typed.endswith("*"):  # Every abstract found has it, or none.
                counts[theirs] = 0
        documents = np.flatnonzero(matching)
        return Found(
            list(terms),
            len(documents),
            _abstracts(db, documents[offset : offset + limit].tolist()),
            {label: _commonest(names, label, counts, top) for label in names.labels},
        )
    finally:
        db.execute("release entity_search")


def _read_term(names: Names, typed: str, wanted: bool) -> tuple[Term, store.Numbers]:
    found = {name: names.find(name) for name in _EITHER.split(typed)}
    unknown = [name for name, (meanings, _) in found.items() if not meanings]
    meanings = [one for theirs, _ in found.values() for one in theirs]
    suggestions = [one for name in unknown for one in names.suggest(name, SUGGESTIONS)]
    return Term(typed, wanted, meanings, unknown, suggestions), np.concatenate([keys for _, keys in found.values()])


class _Index:
    """Works through the arrays part by part, which is several times quicker than making temporaries of their size."""

    def __init__(self, db: Database) -> None:
        self._parts = list(zip(store.array_parts(db, "documents"), store.array_parts(db, "entities"), strict=True))
        self._document_count = max((int(documents.max()) for documents, _ in self._parts), default=0) + 1
        self._entity_count = store.last_key(db) + 1

    def matching(self, terms: Sequence[tuple[store.Numbers, bool]]) -> Mask:
        """By document key. Each term has a bit, so one pass serves them all."""
        of_entity, of_document = np.zeros(self._entity_count, np.uint32), np.zeros(self._document_count, np.uint32)
        for position, (keys, _) in enumerate(terms):
            of_entity[keys] |= 1 << position
        has_any = np.zeros(self._document_count, bool)
        for documents, entities in self._parts:
            has_any[documents] = True
            if terms:
                bits = of_entity.take(entities)
                places = np.flatnonzero(bits > 0)
                np.bitwise_or.at(of_document, documents.take(places), bits.take(places))
        matching: Mask = has_any & (
            of_document == sum(wanted << position for position, (_, wanted) in enumerate(terms))
        )
        return matching

    def counts(self, matching: Mask, groups: dict[int, list[int]]) -> NDArray[np.intp]:
        """By entity key, how many of the abstracts name it. One that has two names of a group counts once."""
        counts, leaders = np.zeros(self._entity_count, np.intp), np.zeros(self._entity_count, np.int32)
        for leader, members in groups.items():
            leaders[members] = leader
        is_grouped, grouped = leaders > 0, [np.empty(0, np.int64)]
        for documents, entities in self._parts:
            places = np.flatnonzero(matching.take(documents))
            chosen = entities.take(places)
            np.add.at(counts, chosen, 1)
            if groups:
                places = places.take(np.flatnonzero(is_grouped.take(chosen)))
                grouped.append(documents.take(places).astype(np.int64) << 32 | leaders.take(entities.take(places)))
        pairs = np.concatenate(grouped)
        pairs.sort()
        counts[is_grouped] = 0
        np.add.at(counts, pairs[np.diff(pairs, prepend=-1) > 0] & 0xFFFFFFFF, 1)
        return counts


def _commonest(names: Names, label: str, counts: NDArray[np.intp], top: int) -> list[Counted]:
    keys = names.keys_with_label(label)
    keys = keys[counts[keys] > 0]
    best = keys[np.argsort(-counts[keys], kind="stable")[:top]].tolist()
    counted = [Counted(one.label, one.name, int(counts[key])) for key, one in names.named(best).items()]
    return sorted(counted, key=lambda one: (-one.abstracts, one.name))


def _abstracts(db: Database, keys: list[int]) -> list[Abstract]:
    rows = db.execute(
        """select key, id, doi, year, title, text from documents
        where key in (select value from json_each(?)) order by key""",
        (json.dumps(keys),),
    )
    return [Abstract(*row) for row in rows]
