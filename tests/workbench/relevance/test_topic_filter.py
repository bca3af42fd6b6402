import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from guidelines.errors import UserError
from workbench.records.filters import open_filter
from workbench.workspace import Workspace

KEPT = [
    "We review copolymers.",
    "Chitosan was cast at 25 °C.",
    "Nafion 117 was soaked.",
    "PMMA has a Tg of 105 °C.",
    "Polyxylidene chloride was heated 3 times.",
    "PBQx-TF gave 19.2%.",
    "The membrane let through 40 kg of it.",
    "Sample B had a tensile strength of 50 MPa.",
    "Its refractive index is 1.59.",
]
DROPPED = [
    "",
    "We solve the Hubbard model in 2 dimensions.",
    "Polycrystalline Fe_{3}O_{4} was cooled to 4 K.",
    "A membrane of quantum spins has no tensile strength.",
    "The density of states has 2 peaks. They split below 4 K.",
    "We test the PBE functional at 300 K.",
]


def test_one_known_part_of_a_record_keeps_an_abstract(workspace):
    chosen = pickle.loads(pickle.dumps(open_filter(workspace)))
    texts = KEPT + DROPPED
    assert [text for text, keeps in zip(texts, chosen.keeps(texts), strict=True) if keeps] == KEPT
    assert str(workspace.root).encode() not in pickle.dumps(chosen)


def test_the_cases_are_kept(workspace):
    lines = (Path(__file__).parents[2] / "extraction" / "cases.jsonl").read_text("utf-8").splitlines()
    assert all(open_filter(workspace).keeps([case["text"] for case in map(json.loads, lines) if case["records"]]))


def test_the_other_filters(workspace):
    texts = ["POLYSTYRENE flows.", "PMMA has a Tg of 105 °C."]
    assert open_filter(workspace, "paper").keeps(texts) == [True, False]
    assert open_filter(workspace, "none").keeps(["", "Quarks."]) == [True, True]
    with pytest.raises(UserError, match="Choose one of topic"):
        open_filter(workspace, "poly")


@pytest.mark.parametrize(
    ("file", "row"),
    [("topics.csv", "Zorb,yes"), ("polymers.csv", "zorbex,,,,,"), ("properties.csv", "springiness,,,MPa,,,")],
)
def test_the_teams_tables_drive_the_filter_and_its_stamp(workspace, file, row):
    text, before = "Zorbex had a springiness of 4 MPa.", open_filter(workspace)
    with (workspace.guidelines.folder / file).open("a", encoding="utf-8") as table:
        print(row, file=table)
    after = open_filter(Workspace(workspace.root))
    assert (before.keeps([text]), after.keeps([text])) == ([False], [True])
    assert before.stamp != after.stamp


def test_the_stamp_is_the_same_in_another_process(workspace):
    code = (
        "import pathlib, sys; from workbench.records.filters import open_filter; "
        "from workbench.workspace import Workspace; print(open_filter(Workspace(pathlib.Path(sys.argv[1]))).stamp)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", code, workspace.root], text=True, env=environment)
    assert printed.strip() == open_filter(workspace).stamp


def test_another_ontology_keeps_everything_until_it_lists_topics(tmp_path):
    (tmp_path / "soil.toml").write_text('name = "soil"\n[[labels]]\nname = "EARTH"\nrole = "material"\n')
    workspace = Workspace.create(tmp_path / "soil", str(tmp_path / "soil.toml"), "fast")
    texts = ["Soils erode.", "Loam holds 30% water.", "Polystyrene holds 1% water."]
    assert open_filter(workspace).keeps(texts) == [True, True, True]
    (workspace.guidelines.folder / "topics.csv").write_text("word\nsoil\n")
    (workspace.guidelines.folder / "dictionaries").mkdir(exist_ok=True)
    (workspace.guidelines.folder / "dictionaries" / "earths.csv").write_text("term,label\nloam,EARTH\n")
    assert open_filter(Workspace(workspace.root)).keeps(texts) == [True, True, False]
