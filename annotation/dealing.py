"""Dealing a batch of documents out to annotators."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Card:
    document: int
    blind: bool = False


def deal(documents: Sequence[int], shares: Mapping[str, float], overlap: float, blind: float) -> dict[str, list[Card]]:
    """Everybody gets the overlap, and gets it first, so that agreement shows early. The rest goes by shares.

    Of the overlap, the share `blind` comes without suggestions. It is rounded down and comes second, so that a
    newcomer's first abstract shows what labels look like.
    """
    shared = math.ceil(round(overlap * len(documents), 6)) if len(shares) > 1 else 0
    prefilled = shared - math.floor(round(blind * shared, 6))
    common = [Card(document, position >= prefilled) for position, document in enumerate(documents[:shared])]
    hands = {name: list(common) for name in shares}
    dealt: Counter[str] = Counter()
    for document in documents[shared:]:
        name = next_in_turn(shares, dealt)
        hands[name].append(Card(document))
        dealt[name] += 1
    return hands


def next_in_turn(shares: Mapping[str, float], dealt: Counter[str]) -> str:
    """Who is furthest behind their share (the Sainte-Laguë rule)."""
    return min(shares, key=lambda name: (dealt[name] + 0.5) / shares[name])
