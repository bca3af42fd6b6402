"""The search for likely synonyms among the extracted names, and retraining on the answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import log

import numpy as np
from numpy.typing import NDArray

from annotation.progress import Progress
from extraction.standard_names import spelling_key
from guidelines.errors import UserError
from guidelines.loader import Guidelines
from training.embeddings.vectors import Matrix
from training.synonyms.candidates import as_pairs
from training.synonyms.classifier import probabilities
from training.synonyms.evidence import BELIEF, Evidence, Sources
from training.synonyms.seeds import SpellingJudge, table_groups
from training.synonyms.wordnet import installed_wordnet
from workbench.embeddings.stored import stored_vectors
from workbench.store import synonym_pairs as store
from workbench.store.database import now, transaction
from workbench.store.synonym_pairs import Pair
from workbench.store.synonyms import count_acts
from workbench.synonyms.grouping import Grouping
from workbench.synonyms.names import Extracted, Node, extracted_names, namer_of, own_spellings
from workbench.synonyms.questions import nodes_of, published_run
from workbench.workspace import Workspace

MOST_KEPT = 10_000
"""More than a team answers between two searches, and few enough to score again between two questions."""
SPELLINGS_COMPARED = 3
WEIGHT_OF_USE = 0.05
SEED_TABLES = "polymer"


def propose_synonyms(workspace: Workspace, progress: Progress) -> str:
    db, run = workspace.db, published_run(workspace)
    progress.stage("Reading the extracted names")
    extracted = extracted_names(workspace)
    if not extracted:
        raise UserError("No names have been extracted yet. Run `workbench extract` first.")
    progress.stage("Learning spellings from the tables")
    # A team's own ontology may have no tables, and chemistry is spelled alike in any.
    seeds = dict.fromkeys([*table_groups(workspace.guidelines), *table_groups(Guidelines.starter(SEED_TABLES))])
    sources = Sources(SpellingJudge(seeds), stored_vectors(workspace), installed_wordnet())
    acts, grouping = count_acts(db), Grouping(workspace)
    pairs, parts = [], []
    for label in workspace.guidelines.ontology.entity_labels:
        for found, rows in _pairs_of(workspace, label, extracted, grouping, sources, progress):
            pairs += found
            parts.append(rows)
    progress.stage("Ranking the pairs")
    rows = np.concatenate(parts) if parts else np.zeros((0, 1), np.float32)
    chances, answered = _scored(grouping, pairs, rows)
    ranked = np.argsort(-chances * [pair.weight for pair in pairs], kind="stable")
    kept = [at for at in ranked if grouping.is_open(*nodes_of(pairs[at]))][:MOST_KEPT]
    found_with = (sources.vectors is not None, sources.wordnet is not None)
    with transaction(db):
        store.replace_search(
            db,
            store.Search(run, len(extracted), *found_with, now(), len(answered), acts),
            ((pairs[at]._replace(probability=chances[at]), rows[at].tobytes()) for at in (*kept, *answered)),
        )
    return f"Found {len(kept):,} pairs among {len(extracted):,} names, {(chances[kept] >= 0.5).sum():,} of them likely."


def retrain(workspace: Workspace) -> None:
    """Scores the pairs of the last search again."""
    acts, stored = count_acts(workspace.db), store.pairs_with_features(workspace.db)
    if stored:
        pairs = [pair for pair, _ in stored]
        rows = np.frombuffer(b"".join(features for _, features in stored), np.float32).reshape(len(stored), -1)
        chances, answered = _scored(Grouping(workspace), pairs, rows)
        with transaction(workspace.db):
            found = zip(chances.tolist(), (pair.key for pair in pairs), strict=True)
            store.save_probabilities(workspace.db, found, len(answered), acts)


def _scored(grouping: Grouping, pairs: list[Pair], rows: Matrix) -> tuple[NDArray[np.float64], list[int]]:
    """Each pair's probability, and which pairs were learned from."""
    answers = (grouping.answers.get(frozenset(nodes_of(pair))) for pair in pairs)
    same = {at: one.verdict == "yes" for at, one in enumerate(answers) if one and one.verdict != "unsure"}
    return probabilities(rows, rows[list(same)], np.array(list(same.values()), bool)), list(same)


def _pairs_of(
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
    for node, found in own:
        spellings = own_spellings(namer, node, found)
        distinct: dict[str, str] = {}
        for one in found.spellings:
            if one in spellings:
                distinct.setdefault(spelling_key(one.text), one.text)
            else:
                definitions[Node(label, namer.identity(label, one.text))][node] += one.abstracts
        names |= dict.fromkeys(list(distinct.values())[:SPELLINGS_COMPARED], node)
        if spellings and namer.standard(label, spellings[0].text):
            standard.add(node)
    answers = [one for nodes, one in grouping.answers.items() if len(nodes) == 2 and min(nodes).label == label]
    names |= {name: grouping.node(label, name) for one in answers for name in (one.one, one.other)}
    if len(names) < 2:
        return
    texts, nodes = list(names), list(names.values())
    place = {text: at for at, text in enumerate(texts)}
    first = {node: place[text] for text, node in reversed(names.items())}
    defined = {
        (first[short], first[long]): count / longs.total()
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
