from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from annotation.dealing import deal


def test_the_rest_goes_by_shares_and_half_the_overlap_is_blind():
    hands = deal(range(100), {"a": 2, "b": 1, "c": 1}, overlap=0.2, blind=0.5)
    assert {name: len(hand) for name, hand in hands.items()} == {"a": 60, "b": 40, "c": 40}
    assert [card.blind for card in hands["b"]] == [False] * 10 + [True] * 10 + [False] * 20


def test_a_lone_annotator_gets_suggestions_for_everything():
    assert not any(card.blind for card in deal(range(10), {"a": 1}, overlap=0.5, blind=1)["a"])


@given(st.integers(0, 40), st.lists(st.floats(0.1, 5), min_size=1, max_size=5), st.floats(0, 1), st.floats(0, 1))
def test_each_document_goes_to_one_person_or_to_all(size, shares, overlap, blind):
    hands = deal(range(size), {str(number): share for number, share in enumerate(shares)}, overlap, blind)
    readers = Counter(card.document for hand in hands.values() for card in hand)
    assert set(readers) == set(range(size))
    assert set(readers.values()) <= {1, len(shares)}
