"""The recursions are checked against a sum over every path."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
import torch

from annotation.documents import Span
from training.crf import UNKNOWN, lattice, loss_and_gradients, tag_names
from training.decoding import FAINTEST, candidate_spans

LABELS = ("A", "B")
NAMES = tag_names(LABELS)
LENGTHS = np.array([4, 1, 3])


def paths(length):
    for path in product(range(len(NAMES)), repeat=length):
        names = ["O", *(NAMES[tag] for tag in path)]
        if all(not after.startswith("I") or before[1:] == after[1:] for before, after in pairwise(names)):
            yield path


def path_score(path, emissions, transitions):
    return sum(emissions[step, tag] for step, tag in enumerate(path)) + sum(
        transitions[move] for move in pairwise(path)
    )


@pytest.fixture(params=range(3))
def scores(request):
    random = np.random.default_rng(request.param)
    return 2 * random.normal(size=(3, 4, len(NAMES))), random.normal(size=(len(NAMES), len(NAMES)))


def test_gradients_sum_over_the_paths_that_agree_with_the_known_tags(scores):
    tags = np.array([[1, 2, UNKNOWN, 3], [0, UNKNOWN, UNKNOWN, UNKNOWN], [UNKNOWN, 3, 3, UNKNOWN]])
    emissions, transitions = (torch.tensor(array, requires_grad=True) for array in scores)
    expected = 0
    for row, length in enumerate(LENGTHS):
        every = {path: path_score(path, emissions[row], transitions) for path in paths(length)}
        known = tags[row, :length]
        agreeing = [value for path, value in every.items() if ((known == path) | (known == UNKNOWN)).all()]
        expected += torch.stack(list(every.values())).logsumexp(0) - torch.stack(agreeing).logsumexp(0)
    expected.backward()

    loss, by_emission, by_transition = loss_and_gradients(*scores, tags, LENGTHS)
    assert loss == pytest.approx(expected.item())
    np.testing.assert_allclose(by_emission, emissions.grad, atol=1e-9)
    np.testing.assert_allclose(by_transition, transitions.grad, atol=1e-9)


def test_a_candidate_has_the_probability_of_all_paths_that_hold_exactly_that_span(scores):
    emissions, transitions = scores
    tokens = [[(start, start + 1) for start in range(length)] for length in LENGTHS]
    found = candidate_spans(lattice(emissions, transitions, LENGTHS), tokens, LABELS)
    for row, length in enumerate(LENGTHS):
        weights = {path: np.exp(path_score(path, emissions[row], transitions)) for path in paths(length)}
        expected = Counter()
        for path, weight in weights.items():
            for start, tag in enumerate(path):
                if NAMES[tag].startswith("B"):
                    end = next((end for end in range(start + 1, length) if path[end] != tag + 1), length)
                    expected[Span(start, end, NAMES[tag][2:])] += weight / sum(weights.values())
        likely = {span: share for span, share in expected.items() if share > FAINTEST}
        assert {span: span.score for span in found[row]} == pytest.approx(likely)


def test_long_and_confident_sequences_do_not_underflow():
    emissions = 40 * np.random.default_rng(0).normal(size=(2, 5000, len(NAMES)))
    marginals = lattice(emissions, np.zeros((len(NAMES),) * 2), np.array([5000, 10])).marginals.sum(axis=2)
    np.testing.assert_allclose(marginals[:, 0], 1)
    np.testing.assert_allclose(marginals[:, 1], np.arange(5000) < 10)
