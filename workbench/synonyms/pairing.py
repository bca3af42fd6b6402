"""The pairs among the names of one label that are worth scoring."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import log

import numpy as np

from annotation.progress import Progress
from extraction.materials.resolver import POLYMER_ROLES
from guidelines.loader import Guidelines
from guidelines.ontology import Role
from guidelines.polymers import load_polymers
from guidelines.properties import load_properties
from guidelines.spelling import spelling_key
from training.embeddings.vectors import Matrix
from training.synonyms.candidates import as_pairs
from training.synonyms.evidence import BELIEF, Evidence, Sources
from workbench.store.synonym_pairs import Pair
from workbench.synonyms.grouping import Grouping
from workbench.synonyms.names import Extracted, Node, namer_of, own_spellings
from workbench.workspace import Workspace

SPELLINGS_COMPARED = 3
WEIGHT_OF_USE = 0.05
DOUBT = 0.5
"""In abstracts: one that defines an abbreviation says less about the others than ten do."""


def label_pairs(
    workspace: Workspace,
    label: str,
    extracted: Mapping[Node, Extracted],
    grouping: Grouping,
    sources: Sources,
    progress: Progress,
) -> Iterator[tuple[list[Pair], Matrix]]:
    """The candidates and the answered pairs of one label, each in its two likeliest spellings, if there are any."""
    progress.stage(f"Finding candidates among {label} names")
    namer = namer_of(workspace)
    own = sorted(((node, one) for node, one in extracted.items() if node.label == label), key=lambda x: -x[1].abstracts)
    names: dict[str, Node] = {}
    standard, definitions = set(), defaultdict[Node, Counter[Node]](Counter)
    listed = _listed_names(workspace.guidelines, label)
    for node, found in own:
        spellings = own_spellings(namer, node, found)
        distinct: dict[str, str] = {}
        for one in found.spellings:
            if one in spellings:
                distinct.setdefault(spelling_key(one.text), one.text)
            else:
                definitions[Node(label, namer.identity(label, one.text))][node] += one.abstracts
        if spellings and namer.standard(label, spellings[0].text):
            standard.add(node)
        # A name that a table has, and yet does not settle, means different things in different abstracts.
        if node in standard or node.identity not in listed:
            names |= dict.fromkeys(list(distinct.values())[:SPELLINGS_COMPARED], node)
    answers = [one for nodes, one in grouping.answers.items() if len(nodes) == 2 and min(nodes).label == label]
    names |= {name: grouping.node(label, name) for one in answers for name in (one.one, one.other)}
    if len(names) < 2:
        return
    texts, nodes = list(names), list(names.values())
    place = {text: at for at, text in enumerate(texts)}
    first = {node: place[text] for text, node in reversed(names.items())}
    defined = {
        (first[short], first[long]): count / (longs.total() + DOUBT)
        for short, longs in definitions.items()
        for long, count in longs.items()
        if short in first and long in first
    }
    evidence = Evidence(texts, sources, defined)
    wanted = [
        (a, b)
        for a, b in evidence.candidates().tolist()
        if nodes[a] != nodes[b] and not (nodes[a] in standard and nodes[b] in standard)
    ] + [(place[one.one], place[one.other]) for one in answers]
    if not wanted:
        return
    progress.stage(f"Comparing {label} names", len(wanted))
    rows = evidence.rows(as_pairs(wanted), progress)
    best = {frozenset(nodes[end] for end in wanted[at]): at for at in np.argsort(rows[:, BELIEF], kind="stable")}
    use = {node: log(found.abstracts or 1) for node, found in own}
    pairs = []
    for a, b in (wanted[at] for at in best.values()):
        weight = 1 + WEIGHT_OF_USE * (use.get(nodes[a], 0) + use.get(nodes[b], 0))
        pairs.append(Pair(None, label, texts[a], texts[b], nodes[a].identity, nodes[b].identity, weight, 0))
    yield pairs, rows[list(best.values())]


def _listed_names(guidelines: Guidelines, label: str) -> set[str]:
    role = guidelines.ontology.roles[label]
    if role in POLYMER_ROLES:
        table = load_polymers(guidelines)
        return {*table.usual, *table.rare}
    properties = load_properties(guidelines) if role is Role.PROPERTY else ()
    return {spelling_key(name) for one in properties for name in (*one.synonyms, *one.symbols)}
