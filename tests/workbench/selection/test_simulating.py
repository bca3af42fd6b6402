import json
from importlib.resources import files

import pytest

from annotation.progress import Progress
from training.selection import simulation
from workbench.selection.simulating import simulate

SAMPLE = [
    json.loads(line) for line in files("workbench.demo").joinpath("sample/labelled.jsonl").read_bytes().splitlines()
]
STARS = [{"text": f"Star {number} is {number + 7} light years from star {number + 3}."} for number in range(16)]


@pytest.fixture
def trained_on(monkeypatch):
    sets, train = [], simulation.train

    def watched(documents, validation, *others):
        sets.append([document.id for document in [*documents, *validation]])
        return train(documents, validation, *others)

    monkeypatch.setattr(simulation, "train", watched)
    return sets


def test_a_diluted_replay_with_its_plot(cli, jsonl, tmp_path, workspace, trained_on, browser):
    result = cli(
        *("simulate", jsonl("pool.jsonl", SAMPLE[:18]), "--eval", jsonl("eval.jsonl", SAMPLE[16:22])),
        *("--off-topic", jsonl("stars.jsonl", STARS), "--html", tmp_path / "plot.html", "--json"),
        *("--seeds", 2, "--step", 5, "--budget", 8, "--epochs", 1, "--workers", 1),
    )
    found = json.loads(result.stdout)
    summary, (*_, by_lot), (*_, chosen) = found["summary"], found["random"], found["default"]
    assert [[point["abstracts"] for point in found[name]] for name in ("random", "default")] == [[5, 8], [5, 8]]
    assert (summary["pool"], summary["off_topic"], chosen["off_topic"]) == (32, 16, 0)
    assert by_lot["off_topic"] > 0
    assert 0 < chosen["f1_low"] <= chosen["f1"] <= chosen["f1_high"]
    assert summary["edits_unaided"] == sum(len(row["spans"]) for row in SAMPLE[16:22]) / 6 > chosen["edits"]
    assert {id for ids in trained_on for id in ids} <= {row["id"] for row in SAMPLE[:16]}
    assert all(len(set(ids)) == len(ids) for ids in trained_on)
    assert not (workspace.runtime / "simulation").exists()

    context = browser.new_context(offline=True)
    page = context.new_page()
    page.goto((tmp_path / "plot.html").as_uri())
    page.wait_for_selector(".scatterlayer .trace")
    assert page.locator(".scatterlayer .trace").count() == 10
    assert "Words labelled" in page.text_content(".infolayer")
    context.close()


def test_an_interrupted_replay_goes_on_where_it_was(workspace, jsonl, trained_on):
    class Interrupting(Progress):
        def advance(self, steps=1):
            raise KeyboardInterrupt

    paths = jsonl("pool.jsonl", SAMPLE[:4]), jsonl("eval.jsonl", SAMPLE[4:6])
    options = {"seeds": 1, "step": 10**9, "budget": 10**12, "epochs": 1, "workers": 1}
    with pytest.raises(KeyboardInterrupt):
        simulate(workspace, Interrupting(), *paths, **options)
    curves = simulate(workspace, Progress(), *paths, **options).curves
    assert (len(trained_on), [point.abstracts for curve in curves.values() for point in curve]) == (2, [4, 4])


def test_faulty_input_is_refused_before_any_training(cli, jsonl, tmp_path, trained_on):
    pool, other = jsonl("pool.jsonl", SAMPLE[:6]), jsonl("eval.jsonl", SAMPLE[6:8])
    for arguments, message in (
        ([pool], "kept apart"),
        ([jsonl("blank.jsonl", [{"text": "PVC burns.", "spans": []}])], "no labelled span"),
        ([other, "--off-topic", jsonl("stars.jsonl", STARS[:2])], "needs 6 off-topic abstracts"),
        ([other, "--html", tmp_path / "missing" / "plot.html"], "no folder"),
        ([other, "--step", 0], "--step"),
    ):
        assert message in cli("simulate", pool, "--eval", *arguments, fails=True).stderr
    assert not trained_on
