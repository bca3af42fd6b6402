"""The extracted names, as synonyms see them."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from extraction.entities import EntityNamer
from guidelines.loader import Guidelines
from workbench.store.entities import stored_labels
from workbench.workspace import Workspace


class Node(NamedTuple):
    """One thing, in all its spellings."""

    label: str
    identity: str


class Written(NamedTuple):
    """One spelling of a node. An abbreviation that an abstract defines is a spelling of its long form."""

    key: int
    text: str
    abstracts: int
    document: int
    start: int
    end: int


class Extracted(NamedTuple):
    abstracts: int
    spellings: list[Written]
    """The commonest first."""


def namer_of(workspace: Workspace) -> EntityNamer:
    """Kept between requests until one of the tables changes, since reading them takes longer than a page may."""
    folder = workspace.guidelines.folder
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".csv", ".toml"))
    return _namer(folder, tuple((path, path.stat().st_mtime_ns) for path in files))


@lru_cache(maxsize=1)
def _namer(folder: Path, _files: object) -> EntityNamer:
    return EntityNamer(Guidelines(folder))


def extracted_names(workspace: Workspace, nodes: Iterable[Node] | None = None) -> dict[Node, Extracted]:
    """All, or those of these nodes that some abstract has. Labels are spelled as the ontology now does."""
    db, resolve = workspace.db, workspace.guidelines.ontology.resolve
    chosen, parameters = "", []
    if nodes is not None:
        chosen = "and label in (select value from json_each(?)) and identity in (select value from json_each(?))"
        parameters = [json.dumps(stored_labels(db)), json.dumps([node.identity for node in nodes])]
    rows = db.execute(
        f"""select label, identity, names.abstracts, own.key, spelling, own.abstracts, document, start, end
        from entity_names as names cross join entity_spellings as own on entity = names.key
        where own.abstracts > 0 {chosen} order by own.abstracts desc, length(spelling) desc, spelling""",
        parameters,
    )
    abstracts: dict[Node, int] = {}
    spellings: dict[Node, list[Written]] = defaultdict(list)
    for label, identity, count, *written in rows:
        if present := resolve(label):
            abstracts[node := Node(present, identity)] = count
            spellings[node].append(Written(*written))
    return {node: Extracted(count, spellings[node]) for node, count in abstracts.items()}


def own_spellings(namer: EntityNamer, node: Node, extracted: Extracted) -> list[Written]:
    """Those that stand for it outside their abstracts too, which leaves out abbreviations that are only defined."""
    return [one for one in extracted.spellings if namer.identity(node.label, one.text) == node.identity]
