import json

import pytest


def test_evaluate_gives_percentages_for_every_label(trained, rows, jsonl, cli):
    result = cli("evaluate", jsonl("new.jsonl", rows(100, 110)), "--json")
    scores = json.loads(result.stdout)
    assert min(scores["precision"], scores["recall"], scores["f1"]) > 80
    assert list(scores["labels"]) == list(trained.guidelines.ontology.names)
    assert (scores["gold"], scores["trained_on"], "trained on" in result.stderr) == (30, 0, False)


def test_evaluate_says_when_the_model_was_trained_on_the_file(trained, rows, jsonl, cli):
    shouted = [{**row, "text": row["text"].upper() + " !"} for row in rows(20, 30)]
    assert "trained on 4 of these 10" in cli("evaluate", jsonl("seen.jsonl", shouted)).stderr


def test_tag_keeps_ids_and_text_as_given_and_stores_nothing(trained, jsonl, cli):
    given = [
        {"id": 7, "text": "  🧪 <b>films</b>\u2028were cast PLA has a strength of 55 MPa in air"},
        {"id": 7, "text": ""},
    ]
    changes = trained.db.execute("pragma data_version").fetchone()
    first, second = map(json.loads, cli("tag", jsonl("texts.jsonl", given)).stdout.splitlines())
    assert {"PLA", "55 MPa"} <= {first["text"][span["start"] : span["end"]] for span in first["spans"]}
    assert (first["id"], first["text"], second) == (7, given[0]["text"], {**given[1], "spans": []})
    assert trained.db.execute("pragma data_version").fetchone() == changes


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_without_a_model_the_dictionaries_tag_and_say_so(cli, tmp_path, rows, jsonl, encoding):
    path = tmp_path / "saved-on-windows.jsonl"
    path.write_bytes('{"ID": "a", "Text": "The Tg of polystyrene is 100 °C."}\r\n\r\n'.encode(encoding))
    result = cli("tag", path)
    assert "uses the dictionaries" in result.stderr
    assert "POLYMER" in [span["label"] for span in json.loads(result.stdout)["spans"]]
    asked = cli("evaluate", jsonl("labels.jsonl", rows(5)), "--model", "dictionary", "--json")
    assert "no model yet" not in asked.stderr
    assert json.loads(asked.stdout)["recall"] > 0


@pytest.mark.parametrize("line", [b"id,text", b'{"id": 1}', b"[1]", b'{"text": "\\ud800"}'])
def test_a_bad_line_is_named(cli, tmp_path, line):
    path = tmp_path / "bad.jsonl"
    path.write_bytes(b'{"text": "fine"}\n' + line)
    assert "bad.jsonl, line 2" in cli("tag", path, fails=True).stderr


def test_text_that_is_not_unicode_is_refused(cli, tmp_path):
    path = tmp_path / "old.jsonl"
    path.write_bytes('{"text": "100 °C"}'.encode("cp1252"))
    assert "UTF-8" in cli("tag", path, fails=True).stderr
