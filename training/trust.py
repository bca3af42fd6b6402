"""The dictionaries' own vote, which carries a model that has seen few labels.

It is added when tagging only. A network that is given it in training leans on it and learns less.
"""

from collections.abc import Sequence

import numpy as np

from annotation.documents import LabelledDocument
from annotation.tagger import Tagger
from training.crf import Floats
from training.cues import cue_values
from training.scoring import score

STRONGEST = 6.0
FADES_AFTER_CHARACTERS = 80_000
"""About 65 abstracts."""


def measure_trust(train: Sequence[LabelledDocument], dictionary: Tagger, labels: Sequence[str]) -> list[float]:
    """For each label: more where the dictionaries agree with the training labels, and less as those grow."""
    strength = STRONGEST * min(1.0, FADES_AFTER_CHARACTERS / sum(len(document.text) for document in train))
    scores = score(train, dictionary.tag(train))
    return [strength * (counts.correct + 1) / (counts.predicted + 2) for counts in map(scores.of, labels)]


def dictionary_votes(trust: Sequence[float]) -> Floats:
    """(dictionary cue, tag): what to add to a word's scores."""
    votes = np.zeros((cue_values(len(trust)), 1 + 2 * len(trust)))
    for label, weight in enumerate(trust):
        votes[3 * label + 1, 2 * label + 1] = weight
        votes[3 * label + 2 : 3 * label + 4, 2 * label + 2] = weight
    return votes
