import csv
import io
import json
import sqlite3

import openpyxl
import pyarrow.parquet
import pytest

from annotation.preannotation import DictionaryTagger
from annotation.progress import Progress
from extraction.extractor import Extractor
from workbench.records import extract

PMMA = {"id": "pmma", "doi": "10.1000/a", "year": 2020, "abstract": "PMMA films have a T_{g} of 378 K."}
PS = {"id": "ps", "abstract": "Polystyrene has a tensile strength of 0.04 GPa."}


def labelled(id, material, name, value):
    text = f"{material} has a {name} of {value}."
    parts = {"POLYMER": material, "PROPERTY_NAME": name, "PROPERTY_VALUE": value}
    spans = [
        {"start": text.index(part), "end": text.index(part) + len(part), "label": label}
        for label, part in parts.items()
    ]
    return {"id": id, "text": text, "spans": spans}


@pytest.fixture
def corpus(cli, jsonl):
    cli("import", jsonl("corpus.jsonl", [PMMA, PS]))


def exported(cli, *fields):
    rows = [json.loads(line) for line in cli("export").stdout.splitlines()]
    return [tuple(row[field] for field in fields) for row in rows] if fields else rows


def test_dictionaries_give_records_before_any_model(corpus, cli, workspace):
    cli("extract")
    assert exported(cli, "document", "doi", "year", "material", "property", "value", "unit", "model") == [
        ("pmma", "10.1000/a", 2020, "PMMA", "glass transition temperature", 104.85, "degC", "dictionary"),
        ("ps", None, None, "Polystyrene", "tensile strength", 40, "MPa", "dictionary"),
    ]
    view = sqlite3.connect(workspace.root / "workbench.db").execute("select * from records")
    assert [column[0] for column in view.description] == list(exported(cli)[0])
    assert "no model yet" in cli("extract", "--tagger", "model", fails=True).output


def test_labels_come_first_and_each_choice_replaces_the_last_records(corpus, cli, jsonl):
    cli("labels", "import", jsonl("labels.jsonl", [labelled("own", "XQ-1", "melting temperature", "150 °C")]))
    cli("extract")
    assert exported(cli, "document", "model") == [("pmma", "dictionary"), ("ps", "dictionary"), ("own", "labels")]
    cli("extract", "--tagger", "labels")
    assert exported(cli, "document") == [("own",)]
    report = json.loads(cli("extract", "--tagger", "dictionary", "--filter", "paper", "--json").stdout)
    assert (exported(cli, "document"), report["filtered"]) == ([("ps",)], 2)


def test_only_new_documents_are_read_until_the_rules_change(corpus, cli, jsonl, workspace):
    cli("extract")
    cli("import", jsonl("more.jsonl", [{"abstract": "Polyethylene has a density of 0.95 g/cm3."}]))
    assert json.loads(cli("extract", "--json").stdout)["unchanged"] == 2
    table = workspace.root / "guidelines" / "properties.csv"
    table.write_text(table.read_text("utf-8") + "\n", "utf-8")
    assert json.loads(cli("extract", "--json").stdout)["unchanged"] == 0
    assert len(exported(cli)) == 3


def test_an_unlisted_property_follows_the_usual_unit_as_the_corpus_grows(cli, jsonl):
    def add(*values):
        rows = [labelled(value, f"PX{number}", "wobble length", value) for number, value in enumerate(values)]
        cli("labels", "import", jsonl("labels.jsonl", rows))
        cli("extract")
        return exported(cli, "value", "unit")

    assert add("2 mm", "3 mm", "4 cm") == [(2, "mm"), (3, "mm"), (40, "mm")]
    assert add("5 cm", "6 cm") == [(0.2, "cm"), (0.3, "cm"), (4, "cm"), (5, "cm"), (6, "cm")]


def test_readers_see_the_last_whole_run_until_an_interrupted_one_is_completed(corpus, cli, workspace, monkeypatch):
    class Interrupt(Progress):
        def advance(self, steps=1):
            raise KeyboardInterrupt

    cli("extract")
    before = exported(cli)
    monkeypatch.setattr(extract, "BATCH", 1)
    with pytest.raises(KeyboardInterrupt):
        extract.extract_records(workspace, Interrupt(), filter="paper")
    assert exported(cli) == before
    assert json.loads(cli("search", "--words", "pmma", "--json").stdout)["total"] == 1
    assert json.loads(cli("extract", "--filter", "paper", "--json").stdout)["unchanged"] == 2
    assert exported(cli) == before[1:]
    cli("extract")
    assert exported(cli) == before


@pytest.mark.parametrize(("kind", "step"), [(DictionaryTagger, "tag"), (Extractor, "extract")])
def test_one_bad_document_is_named_and_skipped(corpus, cli, monkeypatch, kind, step):
    sound = getattr(kind, step)

    def fail_on_pmma(self, given, *rest):
        if "PMMA" in str(given):
            raise ValueError("too odd")
        return sound(self, given, *rest)

    monkeypatch.setattr(kind, step, fail_on_pmma)
    assert "Skipped pmma: ValueError: too odd" in cli("extract").stderr
    assert exported(cli, "document") == [("ps",)]


def test_every_format_holds_the_records_and_formulas_stay_text(cli, jsonl, tmp_path):
    cli("labels", "import", jsonl("labels.jsonl", [labelled("d", "=SUM(A1)", "melting temperature", "-5 °C")]))
    cli("extract")
    (row,) = csv.DictReader(io.StringIO(cli("export", "--format", "csv").stdout_bytes.decode("utf-8-sig")))
    assert (row["document"], row["material"], row["value"]) == ("d", "'=SUM(A1)", "-5.0")

    cli("export", "-o", tmp_path / "records.xlsx")
    head, cells = openpyxl.load_workbook(tmp_path / "records.xlsx").active.rows
    row = {name.value: (cell.value, cell.data_type) for name, cell in zip(head, cells, strict=True)}
    assert (row["material"], row["value"]) == (("=SUM(A1)", "s"), (-5, "n"))

    cli("export", "-o", tmp_path / "records.parquet")
    (row,) = pyarrow.parquet.read_table(tmp_path / "records.parquet").to_pylist()
    assert (row["material"], row["value"], row["low"]) == ("=SUM(A1)", -5, None)


def test_the_site_shows_and_downloads_records_with_text_as_text(cli, jsonl, site):
    cli("labels", "import", jsonl("labels.jsonl", [labelled("d", "<img src=x>", "melting temperature", "443 K")]))
    cli("extract")
    page = site.get("/records/?words=melting").text
    assert "169.85" in page
    assert "&lt;img src=x&gt;" in page
    assert "<img" not in page
    assert "No record matches" in site.get("/records/?words=tensile").text
    assert site.get("/records/records.jsonl").text == cli("export").stdout


def test_a_fault_common_to_all_abstracts_stops_the_run_and_keeps_the_records(cli, jsonl, workspace, monkeypatch):
    cli("import", jsonl("corpus.jsonl", [{"abstract": f"PMMA has a Tg of {100 + n} °C."} for n in range(10)]))
    cli("extract")
    workspace.db.execute("delete from readings")
    monkeypatch.setattr(Extractor, "extract", lambda *_: 1 / 0)
    assert "even a plain abstract: ZeroDivisionError" in cli("extract", fails=True).output
    assert len(exported(cli)) == 10


def test_only_a_filter_that_is_named_drops_a_labelled_abstract(cli, jsonl):
    cli("labels", "import", jsonl("labels.jsonl", [labelled("d", "XQ-1", "wobble", "3 mm")]))
    for options, records in (((), 1), (("--filter", "paper"), 0), ((), 1)):
        assert json.loads(cli("extract", "--json", *options).stdout)["records"] == records


def test_bad_documents_do_not_stop_a_run_that_has_nothing_else_to_read(corpus, cli, jsonl, monkeypatch):
    sound = Extractor.extract
    monkeypatch.setattr(
        Extractor, "extract", lambda self, text, spans: sound(self, text, spans) if "!" not in text else 1 / 0
    )
    cli("extract")
    cli("import", jsonl("bad.jsonl", [{"abstract": f"PMMA has a Tg of {100 + n} °C!"} for n in range(12)]))
    for _ in range(2):
        report = json.loads(cli("extract", "--json").stdout)
        assert (report["failed"], report["records"]) == (12, 2)


def test_a_table_that_is_moved_aside_counts_as_a_change_of_rules(corpus, cli, workspace):
    cli("extract")
    (workspace.guidelines.folder / "unused").mkdir()
    (workspace.guidelines.folder / "dictionaries/organics.csv").rename(
        workspace.guidelines.folder / "unused/organics.csv"
    )
    assert json.loads(cli("extract", "--json").stdout)["unchanged"] == 0
