"""What is known about spellings before anybody has answered: the tables' own synonyms and look-alikes."""

import random
import string
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import logit
from sklearn.ensemble import ExtraTreesClassifier

from guidelines.loader import Guidelines
from guidelines.polymers import load_polymers
from guidelines.properties import load_properties
from training.embeddings.vectors import Matrix
from training.synonyms.candidates import candidate_pairs
from training.synonyms.features import spelling_features
from training.synonyms.spelling import spell

SUREST = 0.98
SHORTEST_MISSPELT = 9
MISSPELT_SHARE = 0.3


def table_groups(guidelines: Guidelines) -> list[tuple[str, ...]]:
    polymers = [(one.name, *one.synonyms) for one in load_polymers(guidelines).polymers.values()]
    return polymers + [(one.name, *one.synonyms, *one.symbols) for one in load_properties(guidelines)]


class SpellingJudge:
    def __init__(self, groups: Iterable[Sequence[str]]) -> None:
        chance = random.Random(0)
        meanings: dict[str, set[int]] = {}
        for number, group in enumerate(groups):
            variants = [_variant(name, chance) for name in group if len(name) >= SHORTEST_MISSPELT]
            for name in (*group, *(name for name in variants if chance.random() < MISSPELT_SHARE)):
                meanings.setdefault(name, set()).add(number)
        # A name in several groups, such as "conductivity", is a synonym of none of them.
        numbers = [own if len(own) == 1 else set() for own in meanings.values()]
        spellings = list(map(spell, meanings))
        pairs = candidate_pairs(spellings)
        same = [bool(numbers[one] & numbers[other]) for one, other in pairs.tolist()]
        self._forest = ExtraTreesClassifier(60, min_samples_leaf=3, max_features=0.3, random_state=0)
        self._forest.fit(spelling_features(spellings, pairs), same)

    def log_odds(self, features: Matrix) -> Matrix:
        odds: Matrix = logit(np.clip(self._forest.predict_proba(features)[:, 1], 1 - SUREST, SUREST))
        return odds.astype(np.float32)


def _variant(name: str, chance: random.Random) -> str:
    """The tables hold no slips of the pen and no other endings, which a corpus is full of."""
    at = chance.choice([at for at in range(1, len(name) - 1) if name[at].islower()] or [1])
    before, letter, after = name[:at], name[at], name[at + 1 :]
    other = chance.choice(string.ascii_lowercase)
    return chance.choice(
        [
            before + after,
            before + other + letter + after,
            before + after[0] + letter + after[1:],
            before + (chance.choice("aeiouy") if letter in "aeiouy" else 2 * letter) + after,
            name + "s",
        ]
    )
