import io
import json
import sqlite3
import zipfile

import pytest
from click.testing import CliRunner

from workbench.cli import main


@pytest.fixture
def stocked(lab):
    lab.measure("polystyrene", range(100, 110))
    lab.measure("PET", [50, 60, 70], "tensile strength", "MPa", prefix="s")
    lab.extract()
    return lab


def test_precision_has_wilson_intervals_and_says_what_it_leaves_out(stocked):
    lab = stocked
    lab.decide("confirm", "s0")
    assert lab.json("audit", "start", "--size", 99) == {"audit": 1, "size": 13, "population": 13}
    assert lab.json("audit", "report")["overall"]["precision"] is None
    verdicts = {f"p{n}": "right" if n < 8 else "wrong" for n in range(10)} | {"s0": "right", "s1": "unsure"}
    for item in lab.json("audit", "items"):
        lab.cli("audit", "answer", item["item"], "wrong")
        lab.cli("audit", "answer", item["item"], verdicts.get(item["document"], "none"))
    report = lab.json("audit", "report")
    tg = report["properties"]["glass transition temperature"]
    assert (tg["precision"], tg["low"], tg["high"]) == pytest.approx((0.8, 0.4902, 0.9433), abs=1e-4)
    assert [report["overall"][name] for name in ("right", "wrong", "unsure", "unanswered")] == [9, 2, 1, 1]
    unanswered, unsure, curated = report["caveats"]
    assert "1 of 13" in unanswered
    assert "precision is 75.0%" in unsure
    assert "Of the other items, 80.0% were right" in curated

    lab.extract()
    assert lab.json("audit", "report")["current"]
    lab.decide("reject", "p9")
    later = lab.json("audit", "report")
    assert (later["current"], later["overall"]) == (False, report["overall"])
    assert "the 13 records of that time" in later["caveats"][-1]


def test_an_audit_after_rejections_says_that_it_does_not_measure_the_tagger(stocked):
    lab = stocked
    for id in ("p0", "p1", "p2", "s0"):
        lab.decide("reject", id)
    lab.cli("review", "undo", 3)
    for options, rejected in (((), 3), (("--property", "Tg"), 2)):
        lab.cli("audit", "start", *options)
        caveat = lab.json("audit", "report")["caveats"][-1]
        assert f"rejected before the draw: {rejected}." in caveat
        assert "not the tagger" in caveat


def test_a_sample_is_random_and_judging_resumes(stocked):
    lab, firsts = stocked, set()
    for _ in range(8):
        assert lab.json("audit", "start", "--size", 4, "--property", "Tg")["population"] == 10
        firsts.add(lab.json("audit", "items")[0]["document"])
    assert len(firsts) > 1
    for keys in ("y\nn\nq\n", "s\ny\n"):
        output = CliRunner().invoke(main, ["-w", str(lab.workspace.root), "audit", "judge"], input=keys).output
    assert "Item 3 of 4" in output
    assert [item["verdict"] for item in lab.json("audit", "items")] == ["right", "wrong", "unsure", "right"]
    assert "no item 5" in lab.cli("audit", "answer", 5, "right", fails=True).output


def test_an_empty_workspace_has_nothing_to_audit_or_release(lab):
    assert "no records" in lab.cli("audit", "start", fails=True).output
    assert "no records" in lab.cli("release", "make", "v1", fails=True).output
    assert "Nothing is waiting" in lab.cli("review", "queue", "--refresh").output


def test_a_release_never_changes(stocked):
    lab = stocked
    lab.cli("audit", "start")
    lab.cli("audit", "answer", 1, "right")
    lab.decide("reject", "p0")
    assert "since the sample was drawn" in lab.cli("release", "make", "2026.1").output
    records, manifest = lab.cli("export").stdout, lab.json("release", "show", "2026.1")
    assert (manifest["records"], manifest["audit"]["overall"]["right"]) == (12, 1)
    assert manifest["origin"]["sources"] == [{"name": "labels", "records": 12}]

    lab.cli("audit", "answer", 1, "wrong")
    lab.decide("edit", "p1", "--value", "1")
    lab.extract(new="<M PVC> has a <P Tg> of <V 80 °C>.")
    assert lab.cli("release", "export", "2026.1", "--sentences").stdout == records
    assert lab.json("release", "show", "2026.1") == manifest
    assert "never changes" in lab.cli("release", "make", "2026.1", fails=True).output
    assert "file's" in lab.cli("release", "make", "../up", fails=True).output
    with pytest.raises(sqlite3.IntegrityError):
        lab.db.execute("delete from releases")


def readable(content):
    """All the text in a file, whatever is packed in it."""
    if content.startswith(b"PAR1"):
        import pyarrow.parquet

        return json.dumps(pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist())
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return "".join(readable(archive.read(name)) for name in archive.namelist())
    return content.decode()


def test_without_sentences_they_are_nowhere_in_the_file(stocked, tmp_path):
    lab = stocked
    lab.cli("audit", "start")
    lab.cli("audit", "answer", 1, "wrong")
    lab.cli("release", "make", "v1")
    for ending in ("csv", "jsonl", "xlsx", "parquet", "zip"):
        for options in ([], ["--sentences"]):
            lab.cli("release", "export", "v1", "-o", path := tmp_path / f"v1.{ending}", *options)
            text = readable(path.read_bytes())
            assert "polystyrene" in text
            assert ("In study" in text) == bool(options)
    assert json.loads(zipfile.ZipFile(path).read("release.json"))["audit"]["overall"]["wrong"] == 1
