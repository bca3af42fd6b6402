import json
from contextlib import closing

import pytest

from annotation.progress import SILENT
from workbench import find_records
from workbench.corpus.importing import import_files
from workbench.records.extract import extract_records
from workbench.synonyms.answering import answer, undo_answer
from workbench.workspace import Workspace


def labelled(material, name, value):
    text = f"We found that {material} has a {name} of {value}."
    parts = {"POLYMER": material, "PROPERTY_NAME": name, "PROPERTY_VALUE": value}
    spans = [
        {"start": (start := text.index(it)), "end": start + len(it), "label": label} for label, it in parts.items()
    ]
    return {"id": material, "text": text, "spans": spans}


def test_accepted_synonyms_are_found_until_they_are_undone(workspace, cli, jsonl):
    rows = [
        labelled("zorbex", "vitrifying point", "400 K"),
        labelled("polyzorbane", "glass transition temperature", "90 °C"),
    ]
    cli("labels", "import", jsonl("labels.jsonl", rows))
    cli("extract", "--tagger", "labels")

    def totals():
        asked = (("--material", "zorbex"), ("--material", "polyzorbane"), ("--property", "vitrifying point"))
        return [json.loads(cli("search", *filters, "--json").stdout)["total"] for filters in asked]

    pairs = (("zorbex", "polyzorbane"), ("vitrifying point", "glass transition temperature"))
    answers = [answer(workspace, None, *pair, "yes", "curator-a") for pair in pairs]
    assert totals() == [2, 2, 2]
    for given in answers:
        undo_answer(workspace, given.key, "curator-a")
    assert totals() == [1, 1, 1]


def test_a_formula_is_found_however_it_is_written(tmp_path, jsonl):
    pytest.importorskip("pymatgen")
    rows = [
        {"id": "alloy", "abstract": "Thin films of Fe_{50}Ni_{50} have a Curie temperature of 790 K."},
        {"id": "oxide", "abstract": "Thin films of NiO have a band gap of 3.6 eV."},
    ]
    with closing(Workspace.create(tmp_path / "inorganic", "inorganic")) as workspace:
        import_files(workspace, [jsonl("abstracts.jsonl", rows)])
        extract_records(workspace, SILENT)
    assert find_records(workspace.root, material="NiFe")["document"].tolist() == ["alloy"]
