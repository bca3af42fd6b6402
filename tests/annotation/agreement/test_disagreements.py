import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.agreement.disagreements import Kind, find_disagreements
from annotation.agreement.study import Study
from annotation.documents import Annotation, Span

TEXT = "pure PLA film and PEG"


def version(name, *marks):
    spans = (Span(TEXT.index(words), TEXT.index(words) + len(words), label) for words, label in marks)
    return Annotation(name, tuple(spans))


@pytest.mark.parametrize(
    ("readings", "kind", "labels", "wording"),
    [
        ([[("PLA", "A")], [("PLA film", "A")]], Kind.BOUNDARY, ("A",), "… film"),
        ([[("pure PLA", "A")], [("PLA film", "A")]], Kind.BOUNDARY, ("A",), "pure … film"),
        ([[("PLA", "A"), ("film", "A")], [("PLA film", "A")]], Kind.BOUNDARY, ("A",), "PLA film"),
        ([[("PLA", "A")], [("PLA", "B")]], Kind.LABEL, ("A", "B"), "PLA"),
        ([[("PLA", "A")], [("PLA film", "B")], []], Kind.LABEL, ("A", "B"), "PLA film"),
        ([[("PLA", "A")], []], Kind.MISSED, ("A",), "PLA"),
        ([[("PLA", "A")], [("PLA film", "A")], []], Kind.MISSED, ("A",), "PLA film"),
        ([[("PLA film", "A"), ("PLA", "B")], [("PLA film", "A")]], Kind.MISSED, ("B",), "PLA"),
    ],
)
def test_kinds(readings, kind, labels, wording):
    versions = [version(str(name), ("PEG", "A"), *marks) for name, marks in enumerate(readings)]
    (found,) = find_disagreements(TEXT, versions)
    assert (found.kind, found.labels, found.wording) == (kind, labels, wording)


def test_spans_that_only_touch_are_separate_disagreements():
    versions = [Annotation("a", (Span(0, 4, "A"),)), Annotation("b", (Span(4, 8, "A"),))]
    assert [(found.start, found.end) for found in find_disagreements(TEXT, versions)] == [(0, 4), (4, 8)]


spans = st.builds(
    lambda at, n, label: Span(at, at + n, label), st.integers(0, 17), st.integers(1, 4), st.sampled_from("AB")
)
panels = st.lists(st.sets(spans, max_size=4), min_size=1, max_size=4).map(
    lambda sets: [Annotation(str(name), tuple(own)) for name, own in enumerate(sets)]
)


@given(panels)
def test_every_span_is_agreed_or_in_one_disagreement(versions):
    found = find_disagreements(TEXT, versions)
    agreed = set.intersection(*(set(one.spans) for one in versions))
    for one in versions:
        assert sorted(span for place in found for span in place.readings[one.annotator]) == sorted(
            set(one.spans) - agreed
        )
    edges = [edge for place in found for edge in (place.start, place.end)]
    assert edges == sorted(edges)


@given(st.lists(panels, max_size=3))
def test_many_documents_at_once_give_what_each_gives_alone(documents):
    study = Study.of([(TEXT, versions) for versions in documents], "AB")
    examples = [example for pattern, places in study.patterns for example in study.examples(pattern, 0, places)]
    for key, versions in enumerate(documents):
        own = sorted((one.disagreement for one in examples if one.key == key), key=lambda place: place.start)
        assert own == find_disagreements(TEXT, versions)
    assert sum(document.disagreements for document in study.documents()) == len(examples)
