"""The pair classifier of Weston et al. (2019): logistic regression on few answers, a random forest on more.

A pair's first feature is the log-odds that were believed before any answer. The classifier starts from that belief, so
it ranks sensibly with no answers, or with answers that are all the same.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from training.embeddings.vectors import Matrix

FOREST_FROM = 200
BELIEF_EXAMPLES = 300
BELIEF_WORTH = 20
"""In answers."""
MOST_DRAWN = 2_000
"""For each tree, so that retraining stays quick however many answers there are."""


def classifier_name(answers: int) -> str | None:
    return None if not answers else "logistic regression" if answers < FOREST_FROM else "random forest"


def probabilities(pairs: Matrix, answered: Matrix, same: NDArray[np.bool_]) -> NDArray[np.float64]:
    """That each of `pairs` is one of synonyms, given the answers on others."""
    belief: NDArray[np.float64] = expit(pairs[:, 0].astype(np.float64))
    if not len(pairs) or not len(answered):
        return belief
    # Each believed pair is an example of both answers, weighted by how far it is believed.
    some = np.random.default_rng(0).integers(len(pairs), size=BELIEF_EXAMPLES)
    examples = np.concatenate([answered, pairs[some], pairs[some]])
    answers = np.concatenate([same, np.repeat([True, False], BELIEF_EXAMPLES)])
    worth = BELIEF_WORTH / BELIEF_EXAMPLES
    weights = np.concatenate([np.ones(len(same)), worth * belief[some], worth * (1 - belief[some])])
    if len(answered) >= FOREST_FROM:
        drawn = min(len(examples), MOST_DRAWN)
        model = RandomForestClassifier(80, min_samples_leaf=2, max_samples=drawn, random_state=0)
    else:
        # The belief keeps its scale, so the penalty holds it back less than the features that have yet to be learned.
        centre, spread = examples.mean(axis=0), 4 * np.maximum(examples.std(axis=0), 0.1)
        spread[0] = 1
        examples, pairs = (examples - centre) / spread, (pairs - centre) / spread
        model = LogisticRegression(max_iter=500)
    found: NDArray[np.float64] = model.fit(examples, answers, sample_weight=weights).predict_proba(pairs)[:, 1]
    return found
