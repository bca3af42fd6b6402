"""The search for likely synonyms among the extracted names, and retraining on the answers."""

import numpy as np
from numpy.typing import NDArray

from annotation.progress import Progress
from guidelines.errors import UserError
from guidelines.loader import Guidelines
from training.embeddings.vectors import Matrix
from training.synonyms.classifier import probabilities
from training.synonyms.evidence import Sources
from training.synonyms.seeds import SpellingJudge, table_groups
from training.synonyms.wordnet import installed_wordnet
from workbench.embeddings.stored import stored_vectors
from workbench.store import synonym_pairs as store
from workbench.store.database import now, transaction
from workbench.store.synonym_pairs import Pair
from workbench.store.synonyms import count_acts
from workbench.synonyms.grouping import Grouping
from workbench.synonyms.names import extracted_names
from workbench.synonyms.pairing import label_pairs
from workbench.synonyms.questions import nodes_of, published_run
from workbench.workspace import Workspace

MOST_KEPT = 10_000
"""More than a team answers between two searches, and few enough to score again between two questions."""
SEED_TABLES = "polymer"


def propose_synonyms(workspace: Workspace, progress: Progress) -> str:
    db, run = workspace.db, published_run(workspace)
    progress.stage("Reading the extracted names")
    extracted = extracted_names(workspace)
    if not extracted:
        raise UserError("No names have been extracted yet. Run `workbench extract` first.")
    progress.stage("Learning spellings from the tables")
    # A team's own ontology may have no tables, and chemistry is spelled alike in any.
    tables = (*table_groups(Guidelines.starter(SEED_TABLES)), *table_groups(workspace.guidelines))
    sources = Sources(
        SpellingJudge({group[0]: group for group in tables}.values()), stored_vectors(workspace), installed_wordnet()
    )
    acts, grouping = count_acts(db), Grouping(workspace)
    pairs, parts = [], []
    for label in workspace.guidelines.ontology.entity_labels:
        for found, rows in label_pairs(workspace, label, extracted, grouping, sources, progress):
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
