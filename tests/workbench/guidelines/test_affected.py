import json
import socket
import time

import pytest
from lxml import html

from annotation.documents import Annotation, Span
from workbench.adjudication.saving import save_work
from workbench.adjudication.worksheet import open_worksheet
from workbench.guidelines.affected import affected_by_version
from workbench.guidelines.examples import add_example
from workbench.guidelines.labels import add_label, edit_label
from workbench.jobs.state import latest_job
from workbench.secrets import save_secret
from workbench.settings import change_setting
from workbench.store.annotators import Annotator, save_annotator


@pytest.fixture
def keys(curator):
    return {
        "right": curator.label("Neat PVA swells.", POLYMER="PVA"),
        "missed": curator.label("Wet PVA tears, as styrene does not.", MONOMER="styrene"),
        "longer": curator.label("PVAc on Glass is sticky.", POLYMER="PVAc", INORGANIC="Glass"),
        "bare": curator.label("It lay on glass."),
    }


@pytest.fixture
def chosen(workspace, curator, keys):
    def names(version=None, **narrowing):
        found = affected_by_version(workspace, version or curator.publish()).chosen(**narrowing)
        return [name for name, key in keys.items() if key in found]

    return names


def test_an_example_affects_the_abstracts_that_go_against_it(workspace, curator, chosen):
    add_example(workspace, "Dry PVA cracks.", Span(4, 7, "POLYMER"), "curator-a")
    assert chosen() == ["missed"]
    add_example(workspace, "On glass.", Span(3, 8, "INORGANIC_MATERIAL"), "curator-a", keep=False)
    assert chosen() == ["longer"]


def test_a_changed_rule_affects_the_abstracts_with_its_label_under_any_name(workspace, curator, chosen):
    edit_label(workspace, "curator-a", "MONOMER", name="UNIT")
    curator.reword("Never label a monomer inside", "Do label a monomer inside")
    assert chosen() == ["missed"]
    curator.reword("| A material named for comparison", '| A "glass" slide is never INORGANIC_MATERIAL')
    assert chosen() == ["longer", "bare"]


@pytest.mark.parametrize("name", ["Monomer", "Monomère"])
def test_stored_spans_are_found_however_their_label_was_spelled(workspace, curator, chosen, keys, name):
    edit_label(workspace, "curator-a", "MONOMER", name=name)
    curator.publish()
    keys["later"] = curator.label("Dry styrene.", **{name: "styrene"})
    curator.reword("Never label a monomer inside", "Do label a monomer inside")
    assert chosen() == ["missed", "later"]
    add_example(workspace, "Some styrene.", Span(5, 12, name), "curator-a")
    assert chosen() == []


def test_letters_that_change_length_do_not_shift_an_example(workspace, curator, chosen, keys):
    keys["dotted"] = curator.label("🧪 İzmir styrene boils.", MONOMER="styrene")
    add_example(workspace, "Some styrene.", Span(5, 12, "MONOMER"), "curator-a")
    assert chosen() == []


def test_a_general_change_affects_all_only_if_the_curator_says_so(workspace, curator, chosen, keys):
    curator.reword("never overlap", "never meet")
    version = curator.publish()
    (cause,) = affected_by_version(workspace, version).places
    assert (chosen(version), chosen(version, ids=[cause.id])) == ([], list(keys))


def test_a_new_label_affects_all_until_they_are_relabelled(workspace, curator, chosen, keys):
    add_label(workspace, "curator-a", "SUBSTRATE")
    version = curator.publish()
    assert chosen(version) == list(keys)
    assert chosen(version, words="GLASS", without=[keys["longer"]]) == ["bare"]
    curator.label("It lay on glass.", SUBSTRATE="glass")
    stamp = open_worksheet(workspace, keys["right"]).stamp
    save_work(workspace, keys["right"], Annotation(None, ()), stamp, "curator-a")
    assert chosen(version) == ["right", "missed", "longer"]


def test_relabelling_without_annotators_is_refused_and_the_list_stays(workspace, cli, keys):
    cli("guidelines", "add-label", "SUBSTRATE")
    assert "that it affects: 4" in cli("guidelines", "publish").stdout
    assert "Add an annotator" in cli("guidelines", "affected", "--relabel", fails=True).output
    assert len(json.loads(cli("guidelines", "affected", "--json").stdout)["documents"]) == 4


@pytest.fixture
def label_studio_is_down(workspace):
    save_annotator(workspace.db, Annotator("annotator-a", "annotator-a@example.org"))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        change_setting(workspace.root, "label_studio", "url", url)
        save_secret(workspace, f"token for {url}", "a token")
        yield


def test_the_command_publishes_while_label_studio_is_down(cli, label_studio_is_down):
    cli("guidelines", "add-label", "SUBSTRATE")
    result = cli("guidelines", "publish")
    assert "Version 2 is published" in result.stdout
    assert "at the next exchange" in result.stderr


def test_the_page_plans_the_narrowed_list_while_label_studio_is_down(workspace, cli, site, keys, label_studio_is_down):
    cli("guidelines", "add-label", "SUBSTRATE")
    (form,) = html.fromstring(site.get("/guidelines/review?words=glass").text).xpath("//form[@id='publish']")
    assert "send 2 to relabel" in form.text_content()
    site.post(form.action, data=dict(form.form_values()) | {"relabel": "1"})
    while (job := latest_job(workspace)).active:
        time.sleep(0.2)
    assert "Round 1 is planned" in job.outcome
    assert [row["document"] for row in workspace.db["assignments"].rows] == [keys["longer"], keys["bare"]]
    assert len(json.loads(cli("guidelines", "affected", "--json").stdout)["documents"]) == 2
