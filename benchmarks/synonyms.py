"""Scores the synonym classifier beside edit distance, and its candidates: python -m benchmarks.synonyms DATA

Each of five folds holds a fifth of the clusters out. Pairs are made within a side, thresholds are chosen on the
training side, and the polymer table loses every row that shares a name with the held-out side.
"""

import argparse
import csv
import random
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import f1_score, precision_recall_curve
from sklearn.model_selection import GroupKFold

from guidelines.dictionaries import listed_terms
from guidelines.loader import Guidelines
from training.embeddings.preprocessing import term_words
from training.embeddings.vectors import Vectors
from training.synonyms.candidates import as_pairs, candidate_pairs, distinct
from training.synonyms.classifier import probabilities
from training.synonyms.evidence import BELIEF, Evidence, Sources
from training.synonyms.features import spelling_features
from training.synonyms.seeds import SpellingJudge, table_groups
from training.synonyms.spelling import spell

FOLDS = 5
PER_NAME = 2
MARGIN = 15


def read_clusters(data):
    with (data / "polymer-names" / "clusters.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    clusters = {" ".join(row["name"].replace("_", " ").split()): int(row["cluster_id"]) for row in rows}
    return list(clusters), np.array(list(clusters.values()))


def look_alike_pairs(names, clusters, side):
    """For each name that has synonyms, two of them at random, and as many of the nearest names of other clusters."""
    chance, pairs = random.Random(0), []
    lowered = [names[at].lower() for at in side]
    likeness = process.cdist(lowered, lowered, scorer=Levenshtein.normalized_similarity)
    for row, at in enumerate(side):
        same = clusters[side] == clusters[at]
        synonyms = [other for other in side[same] if other != at]
        count = min(PER_NAME, len(synonyms))
        nearest = side[np.argsort(np.where(same, 1, -likeness[row]), kind="stable")[:count]]
        pairs += [(at, other) for other in (*chance.sample(synonyms, count), *nearest)]
    return distinct(as_pairs(pairs))


def proposed_pairs(names, clusters, side):
    """What the workbench would weigh: here the synonyms look alike too."""
    return side[candidate_pairs([spell(names[at]) for at in side])]


def best_threshold(same, scores):
    precision, recall, thresholds = precision_recall_curve(same, scores)
    return thresholds[np.argmax((precision * recall / np.maximum(precision + recall, 1e-9))[:-1])]


def score_fold(names, clusters, spellings, judge, train, test):
    """F1 on the test pairs for each method."""

    def described(pairs):
        features = spelling_features(spellings, pairs)
        edit = np.array([Levenshtein.normalized_similarity(names[a].lower(), names[b].lower()) for a, b in pairs])
        return (
            np.column_stack([judge.log_odds(features), features]),
            clusters[pairs[:, 0]] == clusters[pairs[:, 1]],
            edit,
        )

    (x, y, edit), (test_x, test_y, test_edit) = described(train), described(test)
    found = {"always yes": np.ones(len(test), bool), "edit distance": test_edit >= best_threshold(y, edit)}
    found["classifier, no answers"] = test_x[:, 0] >= best_threshold(y, x[:, 0])
    # The threshold comes from a quarter of the training side's clusters, which the classifier does not learn from.
    aside = clusters[train] % 4 == 0
    tuning, learning = np.flatnonzero(aside[:, 0]), np.random.default_rng(0).permutation(np.flatnonzero(~aside.any(1)))
    for answers in (50, 200, 1000, None):
        some = learning[:answers]
        scores = probabilities(np.concatenate([x[tuning], test_x]), x[some], y[some])
        threshold = best_threshold(y[tuning], scores[: len(tuning)])
        found[f"classifier, {answers or 'all'} answers"] = scores[len(tuning) :] >= threshold
    return {method: 100 * f1_score(test_y, said) for method, said in found.items()}


def score_classifier(names, clusters):
    spellings, table = list(map(spell, names)), table_groups(Guidelines.starter("polymer"))
    results = {"look-alike negatives": defaultdict(list), "proposed pairs": defaultdict(list)}
    for sides in GroupKFold(FOLDS, shuffle=True, random_state=0).split(names, groups=clusters):
        held_out = {spellings[at].key for at in sides[1]}
        judge = SpellingJudge(group for group in table if held_out.isdisjoint(spell(name).key for name in group))
        for scores, make in zip(results.values(), (look_alike_pairs, proposed_pairs), strict=True):
            pairs = [make(names, clusters, side) for side in sides]
            for method, f1 in score_fold(names, clusters, spellings, judge, *pairs).items():
                scores[method].append(f1)
    for kind, scores in results.items():
        print(f"Pair F1 with {kind}: mean (lowest to highest fold)")
        for method, folds in scores.items():
            print(f"  {method:26} {np.mean(folds):5.1f} ({min(folds):.1f} to {max(folds):.1f})")
        gain = np.subtract(scores["classifier, all answers"], scores["edit distance"])
        print(f"  gain {gain.mean():.1f} ({gain.min():.1f} to {gain.max():.1f}), target {MARGIN}")


def made_up_names(names, count):
    """Crowds the real names with copolymers, derivatives and codes that are made from their own parts."""
    chance, made = random.Random(0), set()
    cores = sorted({name.removeprefix("poly").strip(" -()") for name in names if name.startswith("poly")})
    while len(made) < count:
        one, other = chance.sample(cores, 2)
        code = "P" + "".join(chance.choices("ABCDEFHILMNOPSTV", k=chance.randint(2, 5)))
        spliced = one[: len(one) // 2] + other[len(other) // 2 :]
        made |= {chance.choice([f"poly({one}-co-{other})", f"poly({spliced})", f"poly{spliced}", code])} - set(names)
    return sorted(made)


def score_candidates(names, clusters, total):
    crowd = [*names, *made_up_names(names, max(total - len(names), 0))]
    order = np.random.default_rng(0).permutation(len(crowd))
    started = time.process_time()
    spellings = [spell(crowd[at]) for at in order]
    pairs = candidate_pairs(spellings)
    found = time.process_time()
    SpellingJudge(table_groups(Guidelines.starter("polymer"))).log_odds(spelling_features(spellings, pairs))
    print(
        f"{len(crowd):,} names: {len(pairs):,} candidates in {found - started:.1f} CPU s, "
        f"and {time.process_time() - found:.1f} s to score them"
    )
    real = order[pairs][(order[pairs] < len(names)).all(axis=1)]
    kept = real[clusters[real[:, 0]] == clusters[real[:, 1]]]
    joined = connected_components(coo_array((np.ones(len(kept)), kept.T), (len(names),) * 2), directed=False)[1]
    true, reached = (sum(size * (size - 1) // 2 for size in np.bincount(groups)) for groups in (clusters, joined))
    print(
        f"  of {true:,} true pairs, {100 * len(kept) / true:.1f}% are candidates, and chains of them join "
        f"{100 * reached / true:.1f}%; {100 * len(np.unique(kept)) / (np.bincount(clusters)[clusters] > 1).sum():.1f}% "
        "of names with a synonym are offered one"
    )


def score_vectors(vectors):
    """On the inorganic tables' own synonyms, as far as they are terms of the vocabulary."""
    guidelines, groups = Guidelines.starter("inorganic"), {}
    for term in listed_terms(guidelines):
        if term.standard_name:
            groups |= dict.fromkeys((term.text, term.standard_name), term.standard_name)
    terms = {tuple(rows): name for name in groups if len(rows := vectors.rows_of(term_words(name))) == 1}
    names = list(terms.values())
    clusters = np.unique([groups[name] for name in names], return_inverse=True)[1]
    true = sum(size * (size - 1) // 2 for size in np.bincount(clusters))
    judge = SpellingJudge(table_groups(Guidelines.starter("polymer")))
    print(f"{len(names)} inorganic names with {true} true pairs, before any answer")
    for title, sources in (("spelling", Sources(judge)), ("with vectors", Sources(judge, vectors))):
        evidence = Evidence(names, sources, {})
        pairs = evidence.candidates()
        same = (clusters[pairs[:, 0]] == clusters[pairs[:, 1]])[np.argsort(-evidence.rows(pairs)[:, BELIEF])]
        print(f"  {title}: {same.sum()} among the candidates, {same[:true].sum()} among the first {true} questions")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("classifier", "candidates"))
    parser.add_argument("--names", type=int, default=100_000, help="how many to search for candidates")
    parser.add_argument("--vectors", type=Path, help="measure only what this vectors.safetensors adds")
    arguments = parser.parse_args()
    if arguments.vectors:
        score_vectors(Vectors.load(arguments.vectors))
        return
    names, clusters = read_clusters(arguments.data)
    if arguments.only != "candidates":
        score_classifier(names, clusters)
    if arguments.only != "classifier":
        for total in (len(names), arguments.names):
            score_candidates(names, clusters, total)


if __name__ == "__main__":
    main()
