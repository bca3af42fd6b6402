from annotation.documents import Span
from annotation.labelstudio.results import Result, from_result, is_skip, latest_by_author, to_result

TEXT = "The 𝑇g of  PLA is 60 °C."


def drawn(start, end, *labels, quote="anything"):
    return {"type": "labels", "value": {"start": start, "end": end, "text": quote, "labels": list(labels)}}


def test_a_result_reads_back_as_written_and_has_unique_ids(polymer):
    spans = (Span(4, 6, "PROPERTY_NAME"), Span(11, 14, "MONOMER"), Span(11, 14, "POLYMER"))
    result = to_result(TEXT, spans, unsure=True, note="Is this\na blend?")
    assert len({item["id"] for item in result}) == 5
    assert result[0]["value"]["text"] == "𝑇g"
    assert from_result(TEXT, result, polymer.ontology) == Result(spans, True, "Is this\na blend?", ())


def test_offsets_are_trusted_and_trimmed_and_relations_ignored(polymer):
    result = [drawn(9, 15, "polymer"), drawn(9, 11, "POLYMER"), {"type": "relation", "from_id": "a", "to_id": "b"}]
    assert from_result(TEXT, result, polymer.ontology) == Result((Span(11, 14, "POLYMER"),), False, "", ())


def test_faults_are_named_and_the_other_spans_kept(polymer):
    result = [drawn(4, 6, "PROP_NAME"), drawn(11, 14, "COLOUR"), drawn(18, 99, "POLYMER"), drawn(0, 3)]
    read = from_result(TEXT, result, polymer.ontology)
    assert read.spans == (Span(4, 6, "PROPERTY_NAME"),)
    assert read.faults == (
        "the label COLOUR is not in the ontology",
        "offsets 18 to 99 are impossible in a text of 24 characters",
        "the label (no label) is not in the ontology",
    )


def test_each_persons_latest_is_picked_by_time_of_last_edit():
    latest = latest_by_author(
        [
            {"id": 1, "completed_by": 3, "updated_at": "2026-01-02T10:00:00Z"},
            {"id": 2, "completed_by": {"id": 3}, "updated_at": "2026-01-01T10:00:00Z"},
            {"id": 3, "completed_by": 4, "updated_at": "2026-01-01T10:00:00Z", "was_cancelled": True},
        ]
    )
    assert {user: (one["id"], is_skip(one)) for user, one in latest.items()} == {3: (1, False), 4: (3, True)}
