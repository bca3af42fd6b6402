import csv
import io
import json
import subprocess
import sys

import numpy as np
import pytest

from guidelines.errors import UserError
from guidelines.polymers import load_polymers
from workbench.prediction.gaussian import cross_validate
from workbench.prediction.measurements import read_measurements


def answer(cli, *arguments):
    return json.loads(cli("prediction", *arguments, "--json").stdout)


def test_a_file_trains_a_predictor_that_knows_its_limits(cli, series_file, workspace, tmp_path):
    with series_file.open("a") as file:
        file.write("98,again,*C(C(=O)OC)C*,230\n99,monomer,C=C,1\n100,unmeasured,*CC*,n/a\n")
    card = answer(cli, "train", "--csv", series_file)
    assert [card[name] for name in ("property", "unit", "structures", "rows", "skipped")] == ["Tg", "K", 28, 29, 2]
    assert card["rmse"] < card["baseline_rmse"] / 5
    points = answer(cli, "parity", "-o", tmp_path / "parity.html")
    assert np.sqrt(np.mean([(one["value"] - one["measured"]) ** 2 for one in points])) == pytest.approx(card["rmse"])
    assert "<b>polymer" not in (tmp_path / "parity.html").read_text()

    asked = ("*CC(*)C(=O)OCCCCCCCC", "*O[Si](*)(C)C", "*C(OC)C*")
    near, far, known = answer(cli, "predict", *asked)
    assert near["value"] == pytest.approx(290 - 60 * 8**0.5, abs=15)
    assert far["high"] - far["low"] > 3 * (near["high"] - near["low"])
    assert (far["unseen_elements"], near["measured"], known["measured"]) == (["Si"], None, 190)

    workspace.db.execute("update predictors set card = json_set(card, '$.widening', ?)", [2 * card["widening"]])
    (wider,) = answer(cli, "predict", asked[0])
    assert wider["high"] - wider["low"] == pytest.approx(2 * (near["high"] - near["low"]))
    workspace.db.execute("update predictors set card = json_set(card, '$.features', 'older'), features = x''")
    assert answer(cli, "predict", *asked)[0]["value"] == pytest.approx(near["value"])


def test_values_that_span_decades_are_learnt_as_logarithms(cli, series, tmp_path):
    path = tmp_path / "conductivity.csv"
    path.write_text("smiles,conductivity\n" + "".join(f"{smiles},{10 ** (-value / 30)}\n" for smiles, value in series))
    assert "decades" in cli("prediction", "train", "--csv", path).stdout
    (found,) = answer(cli, "predict", "*CC(*)C(=O)OCCCCCCCC")
    assert 0 < found["low"] < found["value"] < found["high"]
    assert np.log10(found["value"]) == pytest.approx(-4, abs=0.5)


def test_a_held_out_value_has_no_say_in_its_own_prediction():
    random = np.random.default_rng(0)
    blocks, values = [random.normal(size=(20, 3)) for _ in range(2)], random.normal(size=20)
    first, second = (cross_validate(blocks, np.append(own, values[1:])) for own in (0, 1000))
    assert (first.means[0], first.deviations[0]) == (second.means[0], second.deviations[0])


def test_too_few_structures_are_refused_plainly(cli, tmp_path):
    assert "known for 0 structures in the records" in cli("prediction", "train", fails=True).output
    path = tmp_path / "one.csv"
    path.write_text("SMILES,Tg\n" + "".join(f"*{'C' * n}*,{n}\n" for n in range(1, 30)))
    assert "known for 1 structure in one.csv" in cli("prediction", "train", "--csv", path, fails=True).output
    assert "No predictor" in cli("prediction", "predict", "*CC*", fails=True).output


@pytest.mark.parametrize(
    "content",
    [
        "Polymer,SMILES,BigSMILES,Tg (K)\nPE,*CC*,{$CC$},195.5\n".encode("utf-8-sig"),
        "Our data\r\n\r\nname;Repeat unit SMILES;Tg [K]\r\nPE;*CC*;195,5\r\n".encode("utf-16"),
        "id\tPSMILES\tTg (K)\tname\n7\t*CC*\t195.5\tα-PE\n".encode("gbk"),
        b"polymer,smiles,property,unit,median,count\nPE,*CC*,Tg,K,195.5,3\n",
    ],
)
def test_files_are_read_as_people_save_them(content):
    found = read_measurements("a.csv", content)
    assert (found.property, found.unit, [(row.smiles, row.value) for row in found.rows]) == (
        "Tg",
        "K",
        [("*CC*", 195.5)],
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no column named SMILES"),
        (b"PK\x03\x04\x00\xff", "no column named SMILES"),
        (b"smiles,Tg\n", "no rows"),
        (b"smiles,Tg\n*CC*,nan\n", "no column of numbers"),
        (b"smiles,Tg,Tm\n*CC*,1,2\n", "Name the column to predict: Tg, Tm"),
        (b"smiles,value,unit\n*CC*,1,K\n*CO*,2,degC\n", "more than one unit"),
        (b"smiles,value,property\n*CC*,1,Tg\n*CO*,2,Tm\n", "more than one property"),
    ],
)
def test_a_file_that_leaves_doubt_is_refused(content, message):
    with pytest.raises(UserError, match=message):
        read_measurements("a.csv", content)


def report(cli, jsonl, values):
    rows = []
    for number, (polymer, value) in enumerate(values):
        parts = {"POLYMER": polymer, "PROPERTY_NAME": "Tg", "PROPERTY_VALUE": value}
        text = f"{polymer} has a Tg of {value}."
        spans = [{"start": (at := text.index(part)), "end": at + len(part), "label": n} for n, part in parts.items()]
        rows.append({"doi": f"10.1000/{number}", "text": text, "spans": spans})
    cli("labels", "import", jsonl("labels.jsonl", rows))
    cli("extract")


def test_the_records_and_their_exported_table_train_alike(cli, jsonl, polymer, tmp_path):
    acrylates = [one for one in load_polymers(polymer).polymers.values() if one.smiles and "acryl" in one.name]
    report(cli, jsonl, [(one.name, f"{400 - 5 * len(one.smiles)} K") for one in acrylates[:24]])
    card = answer(cli, "train")
    assert (card["property"], card["unit"], card["rows"]) == ("glass transition temperature", "degC", 24)
    cli("prediction", "table", "-o", tmp_path / "table.csv")
    assert answer(cli, "train", "--csv", tmp_path / "table.csv")["rmse"] == pytest.approx(card["rmse"])


@pytest.fixture
def reported(cli, jsonl):
    usable = [("PS", "100 °C"), ("polystyrene", "375.15 K"), ("polystyrene", "110 °C")]
    unusable = [("PS", "above 200 °C"), ("PS", "10 to 20 °C"), ("PS/PMMA", "50 °C"), ("PS", "9000 °C")]
    vague = [("polyimide", "300 °C"), ("P1", "7 °C")]
    lacking = [("poly(zorbene)", "40 °C"), ("Polyzorbene", "42 °C"), ("poly(quuxate)", "10 °C")]
    report(cli, jsonl, usable + unusable + vague + lacking)


def table(cli):
    return list(csv.DictReader(io.StringIO(cli("prediction", "table", "--format", "csv").stdout.lstrip("\ufeff"))))


@pytest.mark.usefixtures("reported")
def test_the_table_holds_single_values_of_neat_polymers(cli):
    (row,) = table(cli)
    assert (row["polymer"], row["smiles"], row["unit"]) == ("polystyrene", "*CC(*)c1ccccc1", "degC")
    assert [float(row[name]) for name in ("median", "iqr", "min", "max", "count")] == [102, 5, 100, 110, 3]
    assert row["dois"] == "10.1000/0 10.1000/1 10.1000/2"
    assert cli("prediction", "table", "--format", "parquet", "--property", "Tg").stdout_bytes.startswith(b"PAR1")


@pytest.mark.usefixtures("reported")
def test_a_curator_gives_a_smiles_and_can_withdraw_it(cli):
    lacking = answer(cli, "missing")
    assert [(one["polymer"], one["papers"]) for one in lacking] == [("poly(zorbene)", 2), ("poly(quuxate)", 1)]
    for polymer, smiles, message in [
        ("polyzorbene", "CCF", "two open ends"),
        ("polyzorben", "*CC(*)F", "Check the spelling"),
        ("polyimide", "*CC(*)F", "family"),
        ("P1", "*CC(*)F", "another polymer in each paper"),
    ]:
        assert message in cli("prediction", "smiles", polymer, smiles, fails=True).output
    cli("prediction", "smiles", "polyzorbene", "*CC(*)F")
    cli("prediction", "smiles", "poly(quuxate)", "--none")
    cli("prediction", "smiles", "PS", "*C(C*)c1ccccc1")
    assert answer(cli, "missing") == []
    assert [(row["smiles"], row["median"]) for row in table(cli)] == [("*C(C*)c1ccccc1", "102.0"), ("*CC(*)F", "41.0")]
    cli("prediction", "smiles", "poly(zorbene)", "--withdraw")
    assert answer(cli, "missing") == lacking[:1]


def test_the_site_and_the_commands_load_without_rdkit():
    script = """
import sys
sys.modules["rdkit"] = None
import workbench.site.prediction, workbench.site.curation
from workbench.cli import main
main(["prediction", "train"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "materials-workbench[prediction]" in done.stderr
