import json

import pytest

from annotation.formats.tagged import rejoin
from guidelines.errors import UserError

TEXT = "PLA melts at 170 °C."
PLA = {"start": 0, "end": 3, "label": "POLYMER"}
ROW = {"text": TEXT, "spans": [PLA]}
LINE = json.dumps(ROW, ensure_ascii=False)


@pytest.mark.parametrize(
    "content",
    [
        [ROW],
        [{"Text": TEXT, "Spans": [{"Start": "0", "End": 4.0, "Label": " polymer "}]}],
        [{"text": TEXT, "label": [[0, 3, "POLYMER"]], "Comments": []}],
        [{"data": TEXT, "labels": [[0, 3, "POLYMER"]]}],
        [{"text": TEXT, "entities": [{"id": 7, "start_offset": 0, "end_offset": 3, "label": "POLYMER"}]}],
        [{"words": ["PLA", "melts", "at", "170", "°", "C", "."], "ner": ["POLYMER", *"OOOOOO"]}],
        [{**ROW, "answer": "accept", "tokens": [{"text": "PLA"}], "_session_id": "ner-2024-05-01_09-30-00"}],
        json.dumps([ROW], indent=2),
        f"\ufeff\r\n{LINE}\r\n\r\n",
        LINE.encode("utf-16"),
    ],
)
def test_each_dialect_gives_the_same_labels(read, quoted, content):
    (labelled,) = read(content).texts
    assert (labelled.text, quoted(labelled)) == (TEXT, {None: [("PLA", "POLYMER")]})


def test_line_separators_in_a_text_shift_nothing(read, quoted):
    text = "a\u2028b\x85c\r\n𝛼 PLA"
    (labelled,) = read([{"text": text, "spans": [{"start": 9, "end": 12, "label": "POLYMER"}]}]).texts
    assert (labelled.text, quoted(labelled)) == (text, {None: [("PLA", "POLYMER")]})


def test_details_are_read_from_the_row_or_its_meta(read):
    (labelled,) = read([{**ROW, "id": 0, "meta": {"DOI": "10.1000/x", "year": "2020-05-01", "title": "T"}}]).texts
    assert labelled.details == {"id": "0", "doi": "10.1000/x", "title": "T", "year": 2020}


def test_every_fault_is_named_with_its_line(read):
    with pytest.raises(UserError) as raised:
        read(
            [
                ROW,
                {"text": TEXT, "spans": [{**PLA, "end": 99}]},
                {"text": TEXT, "spans": [{**PLA, "label": "COLOUR"}]},
                {"text": TEXT, "spans": [{**PLA, "text": "PGA"}]},
                {"text": TEXT, "spans": [{**PLA, "start": 0.5}]},
                {"text": TEXT},
                {"words": ["a", "b"], "ner": ["O"]},
                {"text": TEXT, "label": ["glass"]},
            ]
        )
    for expected in (
        "labels.dat, line 2: offsets 0 to 99 are impossible",
        "labels.dat, line 3: unknown label COLOUR",
        "line 4: offsets 0 to 3 point at 'PLA', not at 'PGA'",
        "line 5: offsets 0.5 to 3 are not whole numbers",
        "line 6: there are no `spans`",
        "line 7: there are 2 words and 1 tags",
        "line 8: 'glass' is not a span",
        "--drop COLOUR",
    ):
        assert expected in str(raised.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{LINE}\n\n{LINE[:20]}", "line 3: the entry that begins here is not valid JSON"),
        (f"[{LINE},", "cut short"),
        (f'[{LINE},{{"text": 5}}]', "line 1, entry 2: there is no `text`"),
        ('{"text": "\\ud835 a", "spans": []}', "half a character"),
        ("", "is empty"),
        ("Some prose, which\nnobody has labelled.\n", "is not a label file"),
    ],
)
def test_broken_files_are_refused_with_the_cause(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_only_what_was_accepted_in_prodigy_becomes_a_label(read, quoted):
    refused_span = {"start": 4, "end": 9, "label": "POLYMER", "answer": "reject"}
    files = read(
        [
            {"text": TEXT, "spans": [PLA, refused_span], "answer": "accept", "_annotator_id": "ner-a", "flagged": True},
            {"text": TEXT, "answer": "accept", "_session_id": "ner-b"},
            {**ROW, "answer": "reject", "_session_id": "ner-c"},
            {"text": "PGA too.", "spans": [PLA], "answer": "ignore"},
            {"text": "PCL too.", "spans": [PLA], "_task_hash": 1},
        ]
    )
    assert [quoted(labelled) for labelled in files.texts] == [{"ner-a": [("PLA", "POLYMER")], "ner-b": []}]
    assert [one.unsure for one in files.texts[0].annotations] == [True, False]
    assert files.left_out == {"not accepted in Prodigy": 3}


def test_prodigys_yes_or_no_answers_do_not_pass_for_whole_labels(read):
    with pytest.raises(UserError, match="does not label all the entities"):
        read([{**ROW, "answer": "accept", "_view_id": "ner"}])


def test_labels_are_mapped_and_dropped(read, quoted):
    row = {"text": TEXT, "label": [[0, 3, "MAT"], [4, 9, "VERB"]]}
    files = read([row], renames={"mat": "polymer_family", "VERB": None, "TYPO": None})
    assert quoted(files.texts[0]) == {None: [("PLA", "POLYMER_CLASS")]}
    assert files.left_out == {"spans with dropped labels": 1}
    assert files.notes == ["No span has the label typo. The files' labels: MAT, VERB."]
    with pytest.raises(UserError, match="MAT cannot become STUFF"):
        read([row], renames={"MAT": "STUFF"})


def test_a_text_labelled_twice_keeps_the_difference_in_dispute(read, quoted):
    files = read([ROW, {"text": TEXT, "spans": [PLA, {"start": 13, "end": 19, "label": "PROP_VALUE"}]}])
    (labelled,) = files.texts
    (merged,) = labelled.annotations
    assert quoted(labelled) == {None: [("PLA", "POLYMER")]}
    assert (merged.disputed, merged.unsure) == (((13, 19),), True)
    assert "PROPERTY_VALUE '170 °C' at 13" in merged.note
    assert "line 1 and " in files.notes[0]
    assert "line 2: one text has different labels" in files.notes[0]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("poly ( lactic acid ) , at 5 wt % .", "poly (lactic acid), at 5 wt%."),
        ("a cross - linked PLA / PGA film", "a cross-linked PLA/PGA film"),
        ("from 80 ° C to 45 ° Contact", "from 80 °C to 45 ° Contact"),
        ('Young \'s " soft " phase at 10^{-6 } S', 'Young\'s "soft" phase at 10^{-6} S'),
    ],
)
def test_words_are_rejoined_as_people_write(words, text):
    rejoined, tokens = rejoin(words.split())
    assert rejoined == text
    assert [text[start:end] for start, end in tokens] == words.split()
