from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score, precision_score, recall_score

from annotation.documents import LabelledDocument, Span
from annotation.tokens import bio_tags, whitespace_tokens
from training.scoring import Counts, Scores, score


def scored(text, gold, predicted, disputed=()):
    document = LabelledDocument("d", text, tuple(Span(*span) for span in gold), disputed)
    return score([document], [[Span(*span) for span in predicted]])


def test_an_entity_counts_only_when_all_of_it_is_right():
    gold = [(0, 11, "POLYMER"), (16, 23, "ORGANIC")]
    assert scored("polystyrene and toluene", gold, [(4, 11, "POLYMER"), (16, 23, "ORGANIC")]).labels == {
        "ORGANIC": Counts(1, 1, 1),
        "POLYMER": Counts(0, 1, 1),
    }


def test_adjacent_entities_are_two():
    assert scored("PS PE", [(0, 2, "A"), (3, 5, "A")], [(0, 5, "A")]).total == Counts(0, 1, 2)


def test_a_space_caught_at_the_edge_of_a_span_is_no_error():
    assert scored("PS is hard", [(0, 3, "A")], [(0, 2, "A")]).f1 == 100


def test_predictions_in_disputed_text_count_neither_way():
    assert scored("PS and PE", [(0, 2, "A")], [(0, 2, "A"), (3, 9, "A")], disputed=((7, 9),)).total == Counts(1, 1, 1)


def test_ratios_come_from_summed_counts():
    both = Scores({"A": Counts(1, 1, 1)}) + Scores({"A": Counts(0, 1, 3), "B": Counts(0, 2, 1)})
    assert (both.precision, both.recall, both.f1) == (25, 20, pytest.approx(200 / 9))
    assert Scores().f1 == 0


TEXT = " ".join(["word"] * 12)
TOKENS = whitespace_tokens(TEXT)


@st.composite
def labellings(draw):
    cuts = sorted(draw(st.sets(st.integers(0, len(TOKENS)), min_size=2)))
    return [
        Span(TOKENS[first][0], TOKENS[last - 1][1], label)
        for first, last in pairwise(cuts)
        if (label := draw(st.sampled_from(["ORGANIC", "INORGANIC", "B-type", None])))
    ]


@given(labellings(), labellings())
def test_scores_equal_seqevals_report_on_word_tags(gold, predicted):
    ours = score([LabelledDocument("d", TEXT, tuple(gold))], [predicted])
    tags = [bio_tags(TOKENS, gold)], [bio_tags(TOKENS, predicted)]
    theirs = [100 * metric(*tags, zero_division=0) for metric in (precision_score, recall_score, f1_score)]
    assert [ours.precision, ours.recall, ours.f1] == pytest.approx(theirs)
