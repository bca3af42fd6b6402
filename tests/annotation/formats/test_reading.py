import gzip

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from annotation.documents import Annotation, Span
from annotation.formats import LabelledText, label_names, read_label_files, read_labels, reading
from annotation.formats.conll import conll_lines
from annotation.formats.rows import span_lines
from annotation.formats.tasks import task_lines
from guidelines.errors import UserError
from guidelines.ontology import Label, Ontology

AWKWARD = st.text(st.sampled_from('ab1.O-#="\\[{ \t\r\n\u2028\x85\xa0\ufeff𝛼'), max_size=12)


@st.composite
def labelled_texts(draw):
    text = f"{draw(AWKWARD)}x{draw(AWKWARD)}"
    stretches = st.sampled_from([(start, end) for end in range(len(text) + 1) for start in range(end)])
    annotations = []
    for annotator in draw(st.lists(st.sampled_from([None, "annotator-a", "7"]), min_size=1, unique=True)):
        drawn = draw(st.sets(st.tuples(stretches, st.sampled_from(["POLYMER", "MONOMER"])), max_size=4))
        spans = [Span(*at, label) for at, label in drawn if text[slice(*at)].strip() == text[slice(*at)]]
        remarks = draw(st.tuples(st.booleans(), AWKWARD, st.sampled_from([None, 0.0, 2.5])))
        disputed = tuple(sorted(draw(st.sets(stretches, max_size=2))))
        annotations.append(Annotation(annotator, tuple(sorted(spans)), *remarks, disputed))
    return LabelledText(text, tuple(annotations), "1.10", "10.1000/a=b", 'A "title"', 2020, "dev")


@pytest.mark.parametrize("lines", [span_lines, conll_lines, task_lines])
@given(labelled=labelled_texts())
@example(labelled=LabelledText("-DOCSTART- # O", (Annotation(None, ()),)))
def test_whatever_is_written_reads_back_unchanged(tmp_path_factory, polymer, lines, labelled):
    path = tmp_path_factory.getbasetemp() / "written"
    path.write_text("".join(lines([labelled])), "utf-8")
    assert read_labels(path, polymer.ontology) == [labelled]


@pytest.mark.parametrize(
    ("name", "texts", "spans"),
    [
        ("label-exports/doccano.jsonl", 435, 444),
        ("label-exports/label-studio-edge-cases.json", 3, 18),
        ("label-exports/label-studio-soil.json", 80, 3016),
        ("label-exports/prodigy.jsonl", 149, 466),
        ("polyie/annotator-a.jsonl", 4, 1092),
        ("matscholar/dev.txt", 511, 2342),
        ("chemrxn/dev.txt", 102, 96),
        ("synthesis-procedures/dev", 15, 1190),
    ],
)
def test_public_files_under_an_ontology_of_their_own_labels(public_data, name, texts, spans):
    ontology = Ontology(name="own", labels=tuple(Label(name=label) for label in label_names(public_data / name)))
    files = read_label_files([public_data / name], ontology)
    assert (len(files.texts), files.label_counts.total()) == (texts, spans)


def test_the_released_abstracts_are_rejoined_into_ordinary_text(public_data, polymer):
    released, ordinary = (
        [(labelled.text, labelled.annotations) for labelled in read_labels(path, polymer.ontology)]
        for path in (public_data / "polymer-abstracts" / name for name in ("released/dev.json", "dev.jsonl"))
    )
    assert len(released) == 38
    assert released == ordinary


def test_a_gzipped_file(read, quoted, monkeypatch):
    packed = gzip.compress(b"PLA B-POLYMER\r\nmelts O\r\n")
    assert quoted(read(packed).texts[0]) == {None: [("PLA", "POLYMER")]}
    with pytest.raises(UserError, match="incomplete"):
        read(packed[:-9])
    monkeypatch.setattr(reading, "UNPACKED_BYTES", 10)
    with pytest.raises(UserError, match="Unpack it first"):
        read(packed)


@pytest.mark.parametrize(("start", "kind"), [(b"%PDF", "a PDF"), (b"PK\x03\x04", "a zip"), (b"\x89PNG", "an image")])
def test_another_kind_of_file_is_named_as_such(read, start, kind):
    with pytest.raises(UserError, match=f"is {kind}"):
        read(start + b"\xe2\xe3")


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ({"type": "choices", "value": {"choices": ["Relevant"]}}, "no span is marked"),
        ({"type": "taxonomy", "value": {"start": 0, "end": 3, "taxonomy": [["POLYMER"]]}}, "Labels control"),
    ],
)
def test_other_work_in_label_studio_is_not_read_as_no_entities(read, item, cause):
    with pytest.raises(UserError, match=f"line 1: .*{cause}"):
        read([{"data": {"text": "PLA melts."}, "annotations": [{"result": [item]}]}])


def test_an_empty_list_does_not_hide_the_spans_beside_it(read, quoted):
    (labelled,) = read([{"text": "PLA melts.", "entities": [], "label": [[0, 3, "POLYMER"]]}]).texts
    assert quoted(labelled) == {None: [("PLA", "POLYMER")]}
