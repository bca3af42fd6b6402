import json

import pytest

from workbench.records import changes


@pytest.fixture
def run_with(cli, jsonl):
    """Labels one abstract anew, and extracts."""
    text = "PMMA and <b>PLA</b> were cast. The Tg was 105 °C. The density was 1.2 g/cm3."
    kinds = {"PMMA": "POLYMER", "<b>PLA</b>": "POLYMER", "Tg": "PROPERTY_NAME", "density": "PROPERTY_NAME"}

    def run(*parts):
        spans = [
            {"start": (start := text.index(part)), "end": start + len(part), "label": kinds.get(part, "PROPERTY_VALUE")}
            for part in parts
        ]
        cli("labels", "import", jsonl("labels.jsonl", [{"id": "d", "text": text, "spans": spans}]))
        report = json.loads(cli("extract", "--json").stdout)
        return report["added"], report["lost"], report["altered"]

    return run


def between(cli, *runs):
    found = json.loads(cli("runs", "changes", *runs, "--json").stdout)
    assert len(found["changes"]) == found["added"] + found["lost"] + found["altered"]
    return [(change["kind"], (change["later"] or change["earlier"])["value"]) for change in found["changes"]]


def test_changes_are_told_for_one_run_and_over_several(run_with, cli, site):
    assert run_with("PMMA", "Tg", "105 °C") == (1, 0, 0)
    assert "not yet two runs" in cli("runs", "changes", fails=True).output
    assert run_with("PMMA", "Tg", "105 °C", "density", "1.2 g/cm3") == (1, 0, 0)
    assert run_with("<b>PLA</b>", "Tg", "105 °C") == (0, 1, 1)
    assert between(cli) == [("altered", 105), ("lost", 1.2)]
    assert between(cli, 1, 3) == [("altered", 105)]
    assert "material: PMMA → <b>PLA</b>" in cli("runs", "changes").stdout
    page = site.get("/runs/3?kind=altered").text
    assert "PMMA → &lt;b&gt;PLA" in page
    assert "<b>PLA" not in page
    assert run_with("PMMA", "Tg", "105") == (0, 0, 1)
    assert between(cli, 1, 4) == []
    assert "from 1 to 4" in cli("runs", "changes", 3, 2, fails=True).output
    assert "Run 4" in site.get("/runs/").text


def test_changes_that_are_no_longer_kept_are_refused_and_not_shown_as_none(run_with, cli, site, monkeypatch):
    monkeypatch.setattr(changes, "RUNS_KEPT", 1)
    for material in ("PMMA", "<b>PLA</b>", "PMMA"):
        run_with(material, "Tg", "105 °C")
    cli("extract")
    assert between(cli, 2, 4) == [("altered", 105)]
    assert "run 2 are no longer kept" in cli("runs", "changes", 1, 3, fails=True).output
    assert "too old" in site.get("/runs/2").text


def test_what_curators_do_between_runs_is_no_change_of_a_run(run_with, cli):
    run_with("<b>PLA</b>", "Tg", "105 °C")
    run_with("<b>PLA</b>", "Tg", "105 °C", "density", "1.2 g/cm3")
    cli("synonyms", "answer", "yes", "<b>PLA</b>", "polystyrene", "--label", "POLYMER", "--by", "curator-a")
    cli("review", "edit", "d", 42, "--value", "106", "--by", "curator-a")
    assert run_with("<b>PLA</b>", "density", "1.2 g/cm3") == (0, 0, 0)
    assert json.loads(cli("export").stdout.splitlines()[1])["material_normalized"] == "polystyrene"
    assert run_with("<b>PLA</b>", "Tg", "105 °C") == (0, 1, 0)
    assert between(cli, 1, 4) == []
