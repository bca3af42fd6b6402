from hypothesis import given
from hypothesis import strategies as st

from annotation.adjudication.conflicts import find_conflicts, tangled
from annotation.adjudication.decisions import Change, Precedent, carry_over, decide, touches
from annotation.documents import Annotation, Span

TEXT = "neat PEO films and neat PEO gels, or PEO wax"


def version(*spans, disputed=()):
    return Annotation("someone", tuple(Span(*span) for span in spans), disputed=disputed)


spans = st.builds(
    lambda start, size, label: Span(start, start + size, label),
    st.integers(0, 35),
    st.integers(1, 8),
    st.sampled_from("AB"),
)
versions = st.lists(st.builds(Annotation, st.just("someone"), st.lists(spans, max_size=5).map(tuple)), min_size=1)


def test_conflicts_are_classified_and_agreed_spans_are_none():
    ones = version((0, 4, "A"), (5, 8, "A"), (9, 14, "A"), (19, 27, "A"))
    others = version((0, 4, "A"), (5, 8, "B"), (24, 27, "A"))
    found = find_conflicts(TEXT, [ones, others])
    assert [(one.start, one.end, one.kind) for one in found] == [
        (5, 8, "label"),
        (9, 14, "missed"),
        (19, 27, "boundary"),
    ]


def test_the_best_supported_reading_comes_first_even_if_it_is_no_label():
    (conflict,) = find_conflicts(TEXT, [version(), version((5, 8, "A")), version()])
    assert [(one.spans, one.held_by) for one in conflict.readings] == [((), [0, 2]), ((Span(5, 8, "A"),), [1])]


def test_nested_spans_that_everybody_drew_offer_the_outer_and_the_inner_ones():
    nested = version((0, 14, "A"), (5, 8, "B"), (9, 14, "B"))
    (conflict,) = find_conflicts(TEXT, [nested, nested])
    assert conflict.kind == "overlap"
    assert [[(span.start, span.end) for span in one.spans] for one in conflict.readings] == [
        [(0, 14)],
        [(5, 8), (9, 14)],
        [],
    ]


def test_an_undecided_stretch_is_nobodys_vote():
    (conflict,) = find_conflicts(TEXT, [version((5, 8, "A"), disputed=((5, 14),))])
    assert (conflict.kind, conflict.end) == ("undecided", 14)
    assert [one.held_by for one in conflict.readings] == [[], []]


@given(versions)
def test_every_span_is_agreed_or_in_one_conflict_and_every_reading_is_flat(versions):
    conflicts = find_conflicts(TEXT, versions)
    stretches = [(one.start, one.end) for one in conflicts]
    outside = {tuple(sorted({s for s in one.spans if not touches(stretches, (s.start, s.end))})) for one in versions}
    assert len(outside) == 1
    assert not tangled(outside.pop())
    assert not tangled(tuple(Span(*stretch, "") for stretch in stretches))
    for conflict in conflicts:
        for reading in conflict.readings:
            assert not tangled(reading.spans)
            assert all(conflict.start <= span.start and span.end <= conflict.end for span in reading.spans)


def test_only_what_changed_against_a_decision_opens_again():
    work = version((5, 8, "A"), (24, 27, "A"))
    before = version((5, 8, "B"), (24, 27, "A"), (37, 40, "A"))
    now = version((5, 8, "B"), (24, 27, "B"))
    carried = carry_over(work, [Change(now, before)], find_conflicts(TEXT, [now, work]), version())
    assert (carried.spans, carried.disputed) == ((Span(5, 8, "A"),), ((24, 27),))


def test_a_decision_that_reaches_beyond_its_conflict_needs_the_same_words_and_room():
    precedent = Precedent(TEXT, (5, 8), (Span(0, 8, "A"),))
    work = version((24, 27, "B"), disputed=((9, 14), (24, 27), (37, 40)))
    places = precedent.like_places(TEXT, work)
    assert places == {(24, 27): (Span(19, 27, "A"),)}
    assert decide(work, places) == version((19, 27, "A"), disputed=((9, 14), (37, 40)))
    assert not precedent.like_places(TEXT, version((19, 23, "B"), disputed=((24, 27),)))
