"""What a curator is asked next, and what they are shown to decide by."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from annotation.documents import Span
from annotation.sentences import sentences
from workbench.store.synonym_pairs import Pair, last_search, ranked_pairs
from workbench.store.synonyms import count_acts
from workbench.synonyms.grouping import Grouping
from workbench.synonyms.names import Extracted, Node, Written, extracted_names, namer_of
from workbench.workspace import Workspace

RETRAIN_EVERY = 10
SPELLINGS_SHOWN = 6
AROUND = 200
"""Characters on each side of an example's name, at most."""


@dataclass(frozen=True)
class Example:
    document: str
    sentence: str
    span: Span


@dataclass(frozen=True)
class Side:
    name: str
    abstracts: int
    standard: str | None
    also_written: list[str]
    grouped_with: list[str]
    """A yes joins these too."""
    example: Example


@dataclass(frozen=True)
class Question:
    label: str
    probability: float
    one: Side
    other: Side


def nodes_of(pair: Pair) -> tuple[Node, Node]:
    return Node(pair.label, pair.one_identity), Node(pair.label, pair.other_identity)


def published_run(workspace: Workspace) -> int:
    return int(workspace.db.execute("select run from published_run").fetchone()[0])


def retrain_if_due(workspace: Workspace) -> None:
    search = last_search(workspace.db)
    if search and count_acts(workspace.db) - search.learned_at >= RETRAIN_EVERY:
        from workbench.synonyms.proposing import retrain  # scikit-learn takes a second to load.

        retrain(workspace)


def next_questions(workspace: Workspace, most: int, label: str | None = None) -> list[Question]:
    """The likeliest pairs that no answer settles yet."""
    return list(islice(_questions(workspace, label), most))


def _questions(workspace: Workspace, wanted: str | None) -> Iterator[Question]:
    grouping, resolve = Grouping(workspace), workspace.guidelines.ontology.resolve
    for pair in ranked_pairs(workspace.db):
        if (label := resolve(pair.label)) and wanted in (None, label):
            # By the names, since the tables may have given them another identity since the search.
            one, other = grouping.node(label, pair.one), grouping.node(label, pair.other)
            if (
                grouping.is_open(one, other)
                and {one, other} <= (found := extracted_names(workspace, (one, other))).keys()
            ):
                sides = ((pair.one, one), (pair.other, other))
                yield Question(
                    label,
                    round(pair.probability, 3),
                    *(_side(workspace, grouping, name, node, found[node]) for name, node in sides),
                )


def _side(workspace: Workspace, grouping: Grouping, name: str, node: Node, found: Extracted) -> Side:
    written = next((one for one in found.spellings if one.text == name), found.spellings[0])
    return Side(
        name,
        found.abstracts,
        namer_of(workspace).standard(node.label, name),
        [one.text for one in found.spellings if one.text != name][:SPELLINGS_SHOWN],
        grouping.companions(node),
        _example(workspace, node.label, written),
    )


def _example(workspace: Workspace, label: str, written: Written) -> Example:
    id, text = workspace.db.execute("select id, text from documents where key = ?", (written.document,)).fetchone()
    touched = [(start, end) for start, end in sentences(text) if start < written.end and written.start < end]
    start, end = max(touched[0][0], written.start - AROUND), min(touched[-1][1], written.end + AROUND)
    return Example(id, text[start:end], Span(written.start - start, written.end - start, label))
