"""The loop on an ontology that is only a file: one with no property, and one with no roles at all."""

import json
import random

import pytest
from label_studio_sdk.label_interface import LabelInterface

from annotation.labelstudio.config import label_config
from annotation.progress import SILENT
from workbench.rounds.suggestions import Suggester
from workbench.site.app import MENU
from workbench.workspace import Workspace

ONTOLOGY = """name = "timber"
[[labels]]
name = "WOOD"
{role}
[[labels]]
name = "FUNGUS"
aliases = ["PEST"]
"""
WOODS, FUNGI = ["oak", "spruce", "larch", "beech"], ["brown rot", "white rot", "blue stain"]
FILLER = ["boards", "were", "sawn", "dried", "planed", "stacked", "then", "slowly", "weighed", "in", "sheds", "twice"]


def row(number):
    chance = random.Random(number)
    marked = {"WOOD": WOODS[number % 4], "PEST": FUNGI[number % 3]}
    before, after = (" ".join(chance.choices(FILLER, k=8)) for _ in range(2))
    text = f"{before} {marked['WOOD']} lost {number + 2} % to {marked['PEST']} {after}"
    spans = [{"start": text.index(w), "end": text.index(w) + len(w), "label": label} for label, w in marked.items()]
    return {"id": f"d{number}", "text": text, "spans": spans}


@pytest.fixture
def workspace(tmp_path, request):
    (tmp_path / "timber.toml").write_text(ONTOLOGY.format(role=request.param))
    workspace = Workspace.create(tmp_path / "workspace", str(tmp_path / "timber.toml"), encoder="fast")
    yield workspace
    workspace.close()


def check_pages(site):
    for area in (area for group in MENU.values() for area in group):
        (address,) = [rule.rule for rule in site.application.url_map.iter_rules() if rule.endpoint == f"{area}.index"]
        assert site.get(address, follow_redirects=True).status_code == 200, area


@pytest.mark.parametrize("workspace", ['role = "material"'], indirect=True)
def test_the_loop(workspace, cli, jsonl, site, tmp_path):
    check_pages(site)
    assert LabelInterface(label_config(workspace.guidelines.ontology)).get_control("label").labels == ["WOOD", "FUNGUS"]
    cli("import", jsonl("new.jsonl", [{"id": f"d{number}", "text": row(number)["text"]} for number in range(40, 64)]))

    def suggested():
        (spans,) = Suggester(Workspace(workspace.root)).suggest([1], SILENT).values()
        return [(row(40)["text"][span.start : span.end], span.label) for span in spans]

    assert suggested() == []
    (tmp_path / "woods.csv").write_text("term,label\noak,WOOD\n")
    cli("dictionary", "add", tmp_path / "woods.csv")
    assert suggested() == [("oak", "WOOD")]

    for annotator in ("annotator-a", "annotator-b"):
        cli("labels", "import", jsonl("train.jsonl", map(row, range(32))), "--annotator", annotator, "--split", "train")
    cli("labels", "import", jsonl("dev.jsonl", map(row, range(32, 40))), "--split", "dev")
    assert json.loads(cli("agreement", "--json").stdout)["fleiss_kappa"] == 1
    cli("train", "--epochs", 4)
    assert suggested() == [("oak", "WOOD"), ("white rot", "FUNGUS")]

    assert "Extracted 0 records from 64 abstracts" in cli("extract").output
    found = json.loads(cli("entities", "oak", "--without", "PEST:blue stain", "--json").stdout)
    counts = {one["name"]: one["abstracts"] for one in found["alongside"]["FUNGUS"]}
    assert (found["total"], counts) == (11, {"brown rot": 6, "white rot": 5})
    assert "11 abstracts" in site.get("/entities/?with=oak&without=blue+stain").text
    check_pages(site)


@pytest.mark.parametrize("workspace", [""], indirect=True)
def test_with_no_roles_labels_still_give_entities(workspace, cli, jsonl, site):
    cli("labels", "import", jsonl("labels.jsonl", map(row, range(8))))
    cli("extract")
    assert cli("export").stdout == ""
    assert json.loads(cli("entities", "WOOD:oak", "--json").stdout)["total"] == 2
    check_pages(site)
