import csv
import io
import json
from functools import partial

import openpyxl
import pandas as pd
import pytest

from workbench import find_records
from workbench.records import export
from workbench.roles import Role
from workbench.store.tokens import add_token, revoke_token
from workbench.store.users import add_user


def test_the_command_the_api_python_and_every_download_agree(papers, cli, site):
    options, address = ("--property", "Tg", "--min", 375, "--unit", "K"), "?property=Tg&min=375&unit=K"
    exported = [json.loads(line) for line in cli("export", *options).stdout.splitlines()]
    assert [row["document"] for row in exported] == ["pmma", "filled", "range", "above"]
    assert exported == [row for row in map(json.loads, cli("export").stdout.splitlines()) if row in exported]
    assert json.loads(cli("search", *options, "--limit", 2, "--json").stdout) == {"total": 4, "records": exported[:2]}
    assert "90 to 110 °C" in cli("search", *options).stdout

    frame = find_records(papers.workspace.root, property="Tg", min=375, unit="K")
    assert json.loads(frame.to_json(orient="records")) == exported

    paged, following = [], f"/api/records{address}&per_page=3"
    while following:
        answer = site.get(following).json
        paged, following = paged + answer["records"], answer["next"]
    assert all(site.get(row.pop("evidence")).status_code == 200 for row in paged)
    assert paged == exported

    readers = {"csv": pd.read_csv, "xlsx": partial(pd.read_excel, engine="openpyxl"), "parquet": pd.read_parquet}
    for format, read in (readers | {"jsonl": lambda file: pd.read_json(file, lines=True)}).items():
        table = read(io.BytesIO(site.get(f"/records/records.{format}{address}").data))
        assert list(table) == list(exported[0])
        assert table["value"].dropna().tolist() == [105, 120, 300]


def test_a_viewers_token_opens_the_api_until_it_is_revoked(papers, app):
    add_user(papers.db, "viewer-a", "a password for tests", Role.VIEWER)
    get = partial(app.test_client().get, headers={"Authorization": f"Bearer {add_token(papers.db, 'viewer-a', 'a')}"})
    first = get("/api/records?material=PMMA&per_page=1").json
    assert [page["records"][0]["value"] for page in (first, get(first["next"]).json)] == [105, 120]
    assert len(get("/api/records.jsonl?material=PMMA").text.splitlines()) == 2
    revoke_token(papers.db, 1)
    for address in ("/api/records", "/api/records.csv", "/api/properties"):
        assert (get(address).status_code, list(get(address).json)) == (401, ["error"])


def test_nothing_found_still_has_its_columns(papers, site):
    frame = find_records(papers.workspace.root, material="none such")
    assert (len(frame), frame["value"].dtype, frame["year"].dtype) == (0, "float64", "Int64")
    assert list(pd.read_parquet(io.BytesIO(site.get("/api/records.parquet?material=none").data))) == list(frame)


@pytest.mark.parametrize(
    "address", ["?materal=PS", "?per_page=5000", "?page=0", "?material=a&material=b", ".csv?min=1"]
)
def test_the_api_refuses_what_it_cannot_obey(site, address):
    answer = site.get(f"/api/records{address}")
    assert (answer.status_code, list(answer.json)) == (400, ["error"])


def test_records_per_property(papers, site):
    first = site.get("/api/properties").json["properties"][0]
    counts = {"records": 7, "neat": 6, "blend": 0, "composite": 1, "materials": 3, "neat_materials": 3, "papers": 7}
    assert first == {"property": "glass transition temperature"} | counts
    table = site.get("/plots/properties.csv?composition=composite").data.decode("utf-8-sig")
    assert table.splitlines()[1:] == ["glass transition temperature,1,0,0,1,1,0,1"]


def test_a_download_is_sent_in_pieces_and_formulas_stay_text(corpus, site, monkeypatch):
    corpus.paper("d", *({"material": "=1+1", "property": "@x", "value": -value, "unit": ""} for value in range(1, 6)))
    corpus.publish()
    monkeypatch.setattr(export, "BATCH", 2)
    monkeypatch.setattr(export, "PARQUET_GROUP", 2)
    pieces = list(filter(None, site.get("/records/records.csv?property=x").response))
    rows = list(csv.DictReader(io.StringIO(b"".join(pieces).decode("utf-8-sig"))))
    assert (len(pieces), len(rows)) == (4, 5)
    assert (rows[0]["material"], rows[0]["property"], rows[0]["value"]) == ("'=1+1", "'@x", "-1.0")
    assert len(pd.read_parquet(io.BytesIO(site.get("/records/records.parquet").data))) == 5
    sheet = openpyxl.load_workbook(io.BytesIO(site.get("/records/records.xlsx?property=x").data)).active
    assert (sheet["D2"].value, sheet["D2"].data_type) == ("=1+1", "s")

    monkeypatch.setattr(export, "EXCEL_ROWS", 4)
    assert "A sheet holds only 4 rows" in site.get("/records/records.xlsx").text
