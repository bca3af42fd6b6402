from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from annotation.documents import Annotation, Document, Span
from annotation.settling import settle

DOCUMENT = Document("d", "low density polyethylene and silica")
WHOLE, PART, SILICA = Span(0, 24, "POLYMER"), Span(12, 24, "POLYMER"), Span(29, 35, "FILLER")


def settled(*versions, final=None):
    annotations = [Annotation(f"annotator-{number}", tuple(spans)) for number, spans in enumerate(versions)]
    found = settle(DOCUMENT, annotations + ([] if final is None else [Annotation(None, tuple(final))]))
    return list(found.spans), list(found.disputed)


def test_a_single_or_unanimous_version_is_taken_whole():
    assert settled([WHOLE, SILICA]) == settled([WHOLE, SILICA], [SILICA, WHOLE]) == ([WHOLE, SILICA], [])


def test_a_strict_majority_decides_for_and_against():
    assert settled([PART, SILICA], [PART], [WHOLE]) == ([PART], [])


def test_a_tie_is_disputed_and_not_outside():
    assert settled([WHOLE, SILICA], [PART]) == ([], [(0, 24), (29, 35)])


def test_text_that_most_marked_in_different_ways_is_disputed():
    assert settled([WHOLE], [PART], []) == ([], [(12, 24)])


def test_nested_spans_wait_for_the_curator():
    assert settled([WHOLE, PART, SILICA]) == ([SILICA], [(0, 24)])


def test_final_labels_stand_above_everybody():
    assert settled([WHOLE], [WHOLE], final=[SILICA]) == ([SILICA], [])


spans = st.builds(
    lambda start, length, label: Span(start, start + length, label),
    st.integers(0, 25),
    st.integers(1, 9),
    st.sampled_from("AB"),
)


@given(st.lists(st.lists(spans, max_size=4), min_size=1, max_size=4))
def test_settled_spans_and_disputes_never_overlap_and_order_does_not_matter(versions):
    agreed, disputed = settled(*versions)
    stretches = sorted([*disputed, *((span.start, span.end) for span in agreed)])
    assert all(first[1] <= second[0] for first, second in pairwise(stretches))
    assert settled(*reversed(versions)) == (agreed, disputed)
