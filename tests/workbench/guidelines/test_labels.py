import json

import pytest
from lxml import html

from annotation.labelstudio.config import instructions_html
from guidelines.errors import UserError
from guidelines.files import read_toml
from guidelines.ontology import Ontology
from workbench.adjudication.queue import open_cases
from workbench.guidelines.differences import label_changes
from workbench.guidelines.labels import add_label, edit_label, merge_labels
from workbench.guidelines.sections import lines_by_label
from workbench.guidelines.versions import current_version
from workbench.models.data import labelled_data

TEXT = "Polystyrene with talc has a tensile strength of 40 MPa."
MEASURED = {"POLYMER": "Polystyrene", "PROPERTY_NAME": "tensile strength", "PROPERTY_VALUE": "40 MPa"}


def test_all_work_follows_a_rename_and_a_merge(workspace, curator, cli):
    key = curator.label(TEXT, "annotator-a", ORGANIC_MATERIAL="talc", **MEASURED)
    curator.label(TEXT, "annotator-b", INORGANIC_MATERIAL="talc", **MEASURED)
    assert json.loads(cli("agreement", "--json").stdout)["fleiss_kappa"] < 1
    assert open_cases(workspace)

    cli("guidelines", "merge-label", "ORGANIC", "INORGANIC_MATERIAL")
    cli("guidelines", "rename-label", "INORGANIC_MATERIAL", "ADDITIVE")
    cli("guidelines", "rename-label", "POLYMER", "CHAIN")
    old, drafted = current_version(workspace).content.ontology, curator.draft.content
    assert curator.publish().content == drafted
    assert list(label_changes(old, drafted.ontology)) == [
        "POLYMER is now called CHAIN.",
        "INORGANIC_MATERIAL is now called ADDITIVE.",
        "ORGANIC_MATERIAL is merged into ADDITIVE.",
    ]

    labels = ["CHAIN", "ADDITIVE", "PROPERTY_NAME", "PROPERTY_VALUE"]
    assert json.loads(cli("agreement", "--json").stdout)["fleiss_kappa"] == 1
    assert not open_cases(workspace)
    assert [span.label for span in labelled_data(workspace).split.documents[key].spans] == labels
    cli("labels", "export", "-o", workspace.root / "out.jsonl")
    assert [span["label"] for span in json.loads((workspace.root / "out.jsonl").read_text())["spans"]] == labels
    assert [found["label"] for found in json.loads(cli("dictionary", "try", TEXT, "--json").stdout)] == labels
    cli("extract")
    record = json.loads(cli("export", "--format", "jsonl").stdout)
    assert (record["material"], record["value"], record["composition"]) == ("Polystyrene", 40, "composite")
    assert json.loads(cli("guidelines", "affected", "--json").stdout)["causes"] == []

    section = " ".join(lines_by_label(drafted.text, drafted.ontology)["ADDITIVE"])
    assert "**glycerol**" in section and "**LiTFSI**" in section
    assert "polyamide 6 is a CHAIN" in drafted.text and "## POLYMER_CLASS" in drafted.text


@pytest.mark.parametrize(
    "source",
    [
        '# top\nname = "own"\n\n[[Labels]]\nName = "A" # on a\n\n# above b\n[[Labels]]\nname = "B"\n\n'
        '# above c\n[[Labels]]\nname = "C"\nRole = "Value"',
        '# top\nname = "own"\n# on a\n# above b\n# above c\nlabels = [{name = "A"}, {name = "B"}, {name = "C"}]\n',
    ],
)
def test_the_teams_ontology_file_keeps_its_comments(workspace, curator, source):
    path = workspace.guidelines.folder / "ontology.toml"
    path.write_text(source)
    merge_labels(workspace, "curator-a", "B", "A")
    edit_label(workspace, "curator-a", "A", name="Z", description='Say "z" \\ twice')
    edit_label(workspace, "curator-a", "C", role="amount")
    add_label(workspace, "curator-a", "D", role="material")
    drafted = curator.draft.content.ontology
    curator.publish()
    assert read_toml(path, Ontology) == drafted
    assert all(comment in path.read_text() for comment in ("# top", "# on a", "# above c"))


def test_a_label_can_take_back_an_old_name(workspace, curator):
    edit_label(workspace, "curator-a", "POLYMER_CLASS", name="POLYMER_FAMILY")
    assert curator.publish().content.ontology.labels[1].aliases == ("POLYMER_CLASS",)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda *who: add_label(*who, "organic"), "stands for the label ORGANIC_MATERIAL"),
        (lambda *who: add_label(*who, "two words"), "no spaces"),
        (lambda *who: add_label(*who, "NEW", role="hero"), "one of polymer"),
        (lambda *who: edit_label(*who, "MONOMER", name="POLYMER"), "merge the two"),
        (lambda *who: merge_labels(*who, "ORGANIC", "ORGANIC_MATERIAL"), "one label already"),
        (lambda *who: merge_labels(*who, "GAS", "POLYMER"), "no label GAS"),
    ],
)
def test_a_faulty_change_is_refused(workspace, curator, change, message):
    with pytest.raises(UserError, match=message):
        change(workspace, "curator-a")
    assert curator.draft.content == current_version(workspace).content


def test_a_new_label_is_not_taught_as_outside_where_nobody_looked_for_it(workspace, curator):
    earlier = curator.label("PVC was cast from toluene.", split="train", POLYMER="PVC")
    add_label(workspace, "curator-a", "SOLVENT")
    curator.publish()
    curator.label("It dissolves in toluene.", split="train", SOLVENT="toluene")
    checked = curator.label("The sensor detects toluene.")
    settled = labelled_data(workspace).split.documents
    assert (settled[earlier].disputed, settled[checked].disputed) == (((18, 25),), ())


def test_validation_and_test_labels_mask_nothing_in_training(workspace, curator):
    text = "PVC was cast from toluene, hexane and acetone."
    earlier = curator.label(text, split="train", POLYMER="PVC")
    add_label(workspace, "curator-a", "SOLVENT")
    curator.publish()
    curator.label("It dissolves in toluene.", split="train", SOLVENT="toluene")
    curator.label("Films swell under hexane.", split="dev", SOLVENT="hexane")
    curator.label("We washed each with acetone.", split="test", SOLVENT="acetone")
    masked = labelled_data(workspace).split.on("train")[earlier].disputed
    assert [text[start:end] for start, end in masked] == ["toluene"]


@pytest.mark.parametrize("description", ["```", "~~~ <b>", "# of cycles, as *CC* or **C", "1. Tg", "- 5 °C", "2-ol"])
def test_a_description_stays_text_in_the_labels_section(workspace, curator, description):
    add_label(workspace, "curator-a", "SOLVENT", description=description)
    shown = html.fromstring(instructions_html(curator.draft.content.text))
    assert shown.xpath("//h2[.='SOLVENT']/following-sibling::*[1][self::p]/text()") == [description]
