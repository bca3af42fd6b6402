import copy
import json

import pytest

from guidelines.errors import UserError

TEXT = "PLA melts at 170 °C."
VALUE = {"start": 0, "end": 3, "text": "PLA", "labels": ["POLYMER"]}
PLA = {"type": "labels", "from_name": "label", "to_name": "text", "value": VALUE}
TASK = {
    "id": 9,
    "data": {"text": TEXT, "doc_id": "a1"},
    "annotations": [
        {"id": 1, "completed_by": 1, "result": [], "updated_at": "2026-01-01"},
        {"id": 2, "completed_by": 1, "result": [PLA], "updated_at": "2026-01-02", "lead_time": 4.5},
        {"id": 3, "completed_by": {"id": 2, "email": "annotator-b@example.org"}, "result": []},
        {"id": 4, "completed_by": 3, "result": [PLA], "was_cancelled": True},
    ],
}
MINIMAL = {"id": 9, "text": TEXT, "label": [VALUE], "annotator": 1.0, "annotation_id": 2, "lead_time": 4.5}


def test_each_persons_last_submission_is_read_and_nothing_else(read, quoted):
    untouched = {"data": {"text": "PGA too."}, "predictions": [{"result": [PLA]}], "drafts": [{"result": [PLA]}]}
    files = read(json.dumps([TASK, untouched]))
    (labelled,) = files.texts
    assert labelled.id == "a1"
    assert quoted(labelled) == {"user-1": [("PLA", "POLYMER")], "annotator-b@example.org": []}
    assert files.left_out == {"skipped in Label Studio": 1, "not labelled yet": 1, "redone later by the same person": 1}


def test_the_labelled_field_is_found_by_the_spans_quotes(read):
    task = {**TASK, "data": {"text": "A title that is longer than the body", "body": TEXT}}
    assert read([task]).texts[0].text == TEXT


def test_json_min(read, quoted):
    untouched = {"id": 10, "text": "PGA too.", "annotator": "", "annotation_id": "", "lead_time": ""}
    (labelled,) = read([{**MINIMAL, "unsure": "Unsure", "note": "A blend?"}, untouched]).texts
    assert quoted(labelled) == {"user-1": [("PLA", "POLYMER")]}
    assert [(one.unsure, one.note, one.seconds) for one in labelled.annotations] == [(True, "A blend?", 4.5)]


def test_a_fault_names_the_line_and_the_task(read):
    broken = {**TASK, "id": 10, "data": {"text": "PL"}}
    with pytest.raises(UserError, match=r"line 3 \(task 10\): offsets 0 to 3 are impossible"):
        read(f"[\n{json.dumps(TASK)},\n{json.dumps(broken)}\n]")


def test_one_name_is_not_put_on_several_peoples_work(read, quoted):
    assert list(quoted(read([MINIMAL], annotator="annotator-a").texts[0])) == ["annotator-a"]
    with pytest.raises(UserError, match="several people's work"):
        read([TASK], annotator="annotator-a")


def with_one_value_replaced(value, odd):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        for replacement in (odd, *with_one_value_replaced(value[key], odd)):
            changed = copy.copy(value)
            changed[key] = replacement
            yield changed


@pytest.mark.parametrize("odd", [None, "x", -1, 1e999, True, [], [[]], {"id": []}])
def test_an_odd_value_anywhere_gives_sound_labels_or_a_message(read, odd):
    row = {"text": TEXT, "spans": [{"start": 0, "end": 3, "label": "POLYMER"}], "disputed": [[4, 9]], "year": 2020}
    prodigy = {**row, "answer": "accept", "_view_id": "ner_manual", "meta": {}, "comments": ["a"], "seconds": 1}
    for entry in (TASK, MINIMAL, row, prodigy, {"words": ["PLA"], "ner": ["POLYMER"], "text": "PLA"}):
        for changed in with_one_value_replaced(entry, odd):
            try:
                texts = read([changed]).texts
            except UserError as error:
                assert "labels.dat, line 1" in str(error)
                continue
            spans = [(span, len(found.text)) for found in texts for one in found.annotations for span in one.spans]
            assert all(0 <= span.start < span.end <= length for span, length in spans)
