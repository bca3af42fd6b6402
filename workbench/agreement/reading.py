"""Annotators' work from the store, read straight into columns: making an object of each span takes seconds."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from annotation.agreement.sheets import UNDECIDED, Panel, Versions
from guidelines.ontology import Ontology
from workbench.store.labels import stored_spans
from workbench.store.relabelling import relabelled_since
from workbench.store.rounds import all_rounds


class _Row(NamedTuple):
    key: int
    document: int
    annotator: str
    round: int | None
    served: str | None
    withdrawn: bool


@dataclass(frozen=True)
class Work:
    """The work in a report's scope. Only documents with two or more annotators have a panel."""

    annotators: list[str]
    panels: list[Panel]
    by_round: dict[int, list[Panel]]
    relabelling: set[int]
    """The rounds that sent earlier documents back."""
    by_serving: dict[str, list[Panel]]
    versions: Versions
    texts: dict[int, str]


def read_work(db: Database, ontology: Ontology, round: int | None) -> Work:
    """Everyone's current versions, or those of one round even where they have since been relabelled."""
    # Final labels and known-answer checks are nobody's opinion.
    opinions = db.execute(
        """select coalesce(restores, key), document, annotator, round, served, spans is null from annotations
        where annotator is not null and served is not 'check' and (:round is null or round = :round)
        order by document, annotator, key""",
        {"round": round},
    )
    rows = list(map(_Row._make, opinions))
    of_round = defaultdict(list)
    for row in rows:
        if row.round is not None:
            of_round[row.round].append(row)
    relabelling = {found.number for found in all_rounds(db) if found.purpose == "relabel"}
    in_scope = [row for _, own in groupby(rows, attrgetter("document")) for row in _comparable(list(own), relabelling)]
    compared: dict[int, int] = {}
    panels = _panels(in_scope, compared)
    by_round = {number: _panels(_standing(of_round[number]), compared) for number in sorted(of_round)}
    # Relabelling starts from people's own labels. It says nothing of suggestions, and must not hide the blind work.
    first_pass = _standing(row for row in rows if row.round is not None and row.round not in relabelling)
    by_serving = {
        served: _panels([row for row in first_pass if row.served == served], compared)
        for served in ("prefilled", "blind")
    }
    documents = {panel.document for group in (panels, *by_round.values(), *by_serving.values()) for panel in group}
    texts = db.execute(
        "select documents.key, text from json_each(?) join documents on documents.key = value",
        [json.dumps(list(documents))],
    )
    annotators = sorted({row.annotator for row in (*_standing(rows), *in_scope)})
    return Work(
        annotators, panels, by_round, relabelling, by_serving, _versions(db, ontology, list(compared)), dict(texts)
    )


def _standing(rows: Iterable[_Row]) -> list[_Row]:
    """Each annotator's latest version of each document, unless they withdrew it."""
    latest = {(row.document, row.annotator): row for row in rows}
    return [row for row in latest.values() if not row.withdrawn]


def _comparable(rows: Sequence[_Row], relabelling: Collection[int]) -> list[_Row]:
    """One document's versions since its last relabelling. If that is one person's, those from before it."""
    standing = _standing(rows)
    relabelled = [(row.round, row.key) for row in standing if row.round in relabelling]
    since = relabelled_since(relabelled)
    fresh = [row for row in standing if row.key >= since]
    if len(fresh) > 1 or not relabelled:
        return fresh
    return _comparable([row for row in rows if row.round != fresh[0].round], relabelling)


def _panels(rows: Iterable[_Row], compared: dict[int, int]) -> list[Panel]:
    """`compared` numbers the annotations, by key, as they are first needed."""
    by_document = defaultdict(list)
    for row in rows:
        by_document[row.document].append(row.key)
    return [
        Panel(document, tuple([compared.setdefault(key, len(compared)) for key in keys]))
        for document, keys in by_document.items()
        if len(keys) > 1
    ]


def _versions(db: Database, ontology: Ontology, keys: Sequence[int]) -> Versions:
    rows = db.execute(
        """select annotator, spans, disputed from json_each(?) as wanted
        cross join annotations on annotations.key = wanted.value""",
        [json.dumps(keys)],
    ).fetchall()
    written = [
        spans if disputed == "[]" else json.dumps([*json.loads(spans), *([*gap, None] for gap in json.loads(disputed))])
        for _, spans, disputed in rows
    ]
    # A label's name holds no brackets, and one flat list parses much faster than a list for each span.
    flat = json.loads(f"[{','.join(spans for spans in written if spans != '[]').replace('[', '').replace(']', '')}]")
    names = flat[2::3]
    categories = {name: _category(name, ontology) for name in set(names)}
    flat[2::3] = map(categories.__getitem__, names)
    return Versions(
        ontology.names,
        [annotator for annotator, _, _ in rows],
        np.array([spans.count("[") - 1 for spans in written], np.int64),
        np.fromiter(flat, np.int64, len(flat)).reshape(-1, 3),
    )


def _category(written: str | None, ontology: Ontology) -> int:
    if written is None:
        return UNDECIDED
    (span,) = stored_spans(json.dumps([[0, 0, written]]), ontology)
    return ontology.names.index(span.label) + 1
