import json

import pytest
from click.testing import CliRunner

from workbench.cli import main
from workbench.store.synonym_pairs import last_search
from workbench.store.synonyms import accepted_groups, all_answers


def proposals(cli, *options):
    listed = json.loads(cli("synonyms", "proposals", "--json", "--top", 1000, *options).stdout)
    return {frozenset((one["one"]["name"].lower(), one["other"]["name"].lower())): one["probability"] for one in listed}


def test_there_is_nothing_to_search_before_an_extraction(cli, site):
    assert "workbench extract" in cli("synonyms", "find", fails=True).output
    assert "Extract the corpus first" in site.get("/synonyms/").text
    for view in ("groups", "answers", "similar"):
        assert site.get(f"/synonyms/{view}").status_code == 200


def test_a_search_proposes_without_joining_and_asks_nothing_that_is_settled(workspace, cli, extracted, extract, cells):
    value = "has a [N conductivity] of [V 9 S/cm] and a [N thermal conductivity] of [V 2 W/m/K]."
    extract(
        x=f"We made [P polyzorbane] ([P PZB]), which {value}",
        y=f"We found that [P PZB] {value}",
        z=f"We found that [P polyethylenimine] or [P polyzorbanes rubber] {value}",
    )
    cli("synonyms", "find")
    found = proposals(cli)
    slip, abbreviation = frozenset(("polyzorbane", "polyzorbanne")), frozenset(("polyzorbane", "pzb"))
    assert min(found[slip], found[abbreviation]) > 0.5
    assert frozenset(("polyethylene", "polyethylenimine")) not in found, "the table tells these apart"
    assert not any("conductivity" in pair for pair in found), "the table says that this one has several meanings"
    assert not accepted_groups(workspace.db) and cells("material_normalized")["c"] is None

    through_the_group = frozenset(("polyzorbanne", "polyzorbanes rubber"))
    assert through_the_group in found
    keys = CliRunner().invoke(main, ["-w", str(workspace.root), "synonyms", "ask"], input="nuq")
    assert keys.exit_code == 0 and [(one.verdict, bool(one.undone_by)) for one in all_answers(workspace.db)] == [
        ("no", True)
    ]
    cli("synonyms", "answer", "yes", "polyzorbane", "polyzorbanne")
    cli("synonyms", "answer", "no", "polyzorbane", "polyzorbanes rubber")
    assert {slip, abbreviation, through_the_group} & proposals(cli).keys() == {abbreviation}


def test_answers_retrain_the_classifier(workspace, cli, extract):
    stems = ["zorb", "quil", "marv", "dask", "frum", "glip", "hask", "jolt", "krin", "lomb", "nurs", "wesp"]
    names = {stem: (f"poly{stem}ane", f"poly{stem}anne") for stem in stems}
    extract(**{stem: f"We compared [P {one}] and [P {other}]." for stem, (one, other) in names.items()})
    cli("synonyms", "find")
    last = frozenset(names["wesp"])
    assert proposals(cli)[last] > 0.7
    for stem in stems[:10]:
        cli("synonyms", "answer", "no", *names[stem])
    assert proposals(cli, "--label", "polymer")[last] < 0.5 and last_search(workspace.db).learned_from == 10


@pytest.mark.usefixtures("extracted")
def test_a_curator_answers_and_undoes_by_keyboard(page, extract, cells):
    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    extract(x="We compared [P <b>poly'quilane</b>] and [P <b>poly'quilanne</b>].")
    page.goto("/synonyms/")
    page.click("text=Find synonyms")
    page.wait_for_selector("#question", timeout=120_000)
    page.wait_for_load_state()

    def asked():
        return {name.lower() for name in page.locator("#question h2").all_inner_texts()}

    assert asked() == {"polyzorbane", "polyzorbanne"}
    press("y")
    assert cells("material_normalized")["c"].lower() == "polyzorbane"
    assert any("poly'quilanne</b" in name for name in asked()) and not page.locator("main b").count()
    press("n")
    press("s")
    assert "1 yes, 1 no, 1 skipped" in page.inner_text("#counts")
    for _ in range(3):
        press("u")
    assert asked() == {"polyzorbane", "polyzorbanne"} and cells("material_normalized")["c"] is None

    page.goto("/synonyms/groups")
    page.fill("[name=one]", "zorbex")
    page.fill("[name=other]", "polystyrene")
    press("Enter")
    assert cells("material_normalized")["d"] == "polystyrene"
    page.focus("text=Take apart")
    press("Enter")
    assert cells("material_normalized")["d"] is None
    page.goto("/synonyms/answers")
    assert page.locator("text=Undone by operator").count() == 4
