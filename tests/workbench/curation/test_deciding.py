import json
import sqlite3

import pytest

from annotation.progress import SILENT
from guidelines.errors import UserError
from workbench.curation.deciding import decide, named_record, record_stamp
from workbench.curation.places import same_place
from workbench.curation.wrong_spans import open_reports, reported_documents
from workbench.records import extract
from workbench.rounds.picking import pick_abstracts
from workbench.rounds.requests import Plan
from workbench.store.rounds import NewAssignment, assign, create_round, set_state

FOUND = "Unlike PMMA, pure <M PS> has a <P Tg> of <V 100 °C> and a <P density> of <V 1.05 g/cm3>."
LATER = {
    "moved": "Unlike PMMA, <M pure PS> has a <P Tg> <V of 100> °C and a <P density> of <V 1.05 g/cm3>.",
    "lost": "Unlike PMMA, pure <M PS> has a Tg of 100 °C and a <P density> of <V 1.05 g/cm3>.",
    "all lost": "Unlike PMMA, pure <M PS> has a Tg of 100 °C and a density of 1.05 g/cm3.",
    "another material": "Unlike <M PMMA>, pure PS has a <P Tg> of <V 100 °C> and a <P density> of <V 1.05 g/cm3>.",
}
DECISIONS = {
    "confirm": ((), [("PS", 100, "confirmed")]),
    "edit": (("--value", "378.15 K"), [("PS", 105, "edited")]),
    "reject": ((), []),
}


def temperatures(lab):
    return [record for record in lab.records() if record[1] != 1.05]


@pytest.mark.parametrize("action", DECISIONS)
def test_a_decision_survives_whatever_the_tagger_finds_later(lab, action):
    options, wanted = DECISIONS[action]
    lab.extract(a=FOUND)
    lab.decide(action, "a", *options)
    assert temperatures(lab) == wanted
    for name, marked in LATER.items():
        lab.extract(a=marked)
        shown = [("PMMA", 100, None)] if (action, name) == ("reject", "another material") else wanted
        assert temperatures(lab) == shown, name
        assert len(lab.records()) == len(shown) + (name != "all lost")
    lab.cli("review", "undo", 1)
    assert temperatures(lab) == [("PMMA", 100, None)]
    lab.extract(a=FOUND)
    assert temperatures(lab) == [("PS", 100, None)]


READINGS = {
    "material": "{PS} lost to [PMMA], with its <P Tg> of <V 105 °C>.",
    "longer name": "[{Polystyrene} sulfonate] has a <P Tg> of <V 150 °C>.",
    "moved": "[{Zorbex} foam] has a <P Tg> of <V 60 °C>.",
    "reported": "[{Quorbex} foam] has a <P Tg> of <V 70 °C>.",
    "property": "<M PET> has no {crazing point} but a [flow point] of <V 250 °C>.",
    "value": "<M PEO> has an <P ionic conductivity> of [1.5 to {2 mS/cm}].",
}
"""What one model marks is in braces, and what a later one marks in square brackets."""


def reading(name, marks, dropped):
    letter = {"property": "P", "value": "V"}.get(name, "M")
    return READINGS[name].translate(str.maketrans({marks[0]: f"<{letter} ", marks[1]: ">"} | dict.fromkeys(dropped)))


def test_a_rejection_keeps_out_that_record_but_not_another_reading_of_its_value(lab):
    first = {name: reading(name, "{}", "[]") for name in READINGS}
    lab.extract(**first)
    # Today's rules mend that span by themselves.
    lab.db.execute("update extracted set value = high, low = null, high = null, value_text = '2 mS/cm' where low")
    for name in READINGS:
        lab.decide("reject", name, *["--wrong-span"] * (name == "reported"))
    assert lab.records() == []
    lab.extract(**{name: reading(name, "[]", "{}") for name in READINGS})
    returned = [name for name in READINGS if name != "moved"]
    assert lab.records("document") == [(name,) for name in returned]
    queue = lab.json("review", "queue")
    assert sorted((one["document"], one["kind"]) for one in queue) == [(name, "reread") for name in sorted(returned)]
    assert "glass transition temperature of PS: 105 °C" in " ".join(one["reason"] for one in queue)
    lab.decide("reject", "material")
    lab.decide("confirm", "property")
    assert len(lab.json("review", "queue")) == len(returned) - 2
    lab.extract(**{name: first[name] for name in first if name != "value"})
    assert lab.records("document", "review") == [("property", "confirmed"), ("value", None)]


def test_undoing_goes_back_one_decision_at_a_time(lab):
    lab.extract(a=FOUND)
    lab.decide("edit", "a", "--value", "105")
    lab.decide("edit", "a", "--material", "PMMA")
    lab.decide("reject", "a")
    assert "Undo that one first" in lab.cli("review", "undo", 1, fails=True).output
    for key, wanted in ((3, ("PMMA", 105, "edited")), (2, ("PS", 105, "edited")), (1, ("PS", 100, None))):
        lab.cli("review", "undo", key, "--by", "curator-b")
        assert temperatures(lab) == [wanted]
    assert "undone already" in lab.cli("review", "undo", 1, fails=True).output
    history = lab.json("review", "history")
    assert [(one["curator"], one["undone_by"]) for one in history] == [("curator-a", "curator-b")] * 3
    assert history[-1]["changes"] == {"value": ["100", "105"]}
    for statement in ("delete from corrections", "update corrections set note = 'x'", "delete from undone_corrections"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            lab.db.execute(statement)


def test_materials_that_share_a_value_are_decided_apart(lab):
    both = "Both <M PS> and <M PMMA> have a <P Tg> of <V 100 °C>."
    lab.extract(a=both)
    assert "--of" in lab.decide("reject", "a", fails=True)
    lab.decide("reject", "a", "--of", "PS")
    assert (lab.records(), lab.json("review", "queue")) == ([("PMMA", 100, None)], [])
    lab.extract(a=both.replace("<M PS>", "PS"))
    assert lab.records() == [("PMMA", 100, None)]
    lab.extract(a=both.replace("<M PMMA>", "PMMA"))
    assert lab.records() == []


def test_decisions_follow_the_paper_to_another_wording(lab, jsonl):
    text = "Films were cast from toluene.  Polystyrene has a Tg of 100 °C and a density of 1.05 g/cm3 in the bulk."
    lab.cli("import", jsonl("a.jsonl", [{"doi": "10.1000/a", "text": text + " Its tensile strength is 40 MPa."}]))
    lab.cli("extract", "--filter", "none")
    lab.decide("edit", "10.1000/a", "--value", "105")
    lab.decide("confirm", "10.1000/a", nth=2)
    lab.decide("reject", "10.1000/a", nth=1)
    lab.extract(
        a="Abstract : Films were cast from toluene . <M Polystyrene> has a <P Tg> of <V 100 ° C> and a <P density> "
        "of <V 1.05 g / cm3> in the bulk ."
    )
    for _ in range(2):
        assert sorted(lab.records("value", "review")) == [(40, "confirmed"), (105, "edited")]
        lab.extract()
    moved = {
        row["value"]: row
        for row in lab.db.query("select *, text from published join documents on documents.key = document")
    }
    assert moved[105]["sentence"].endswith("in the bulk .")
    for value, row in zip(("100", "40"), (moved[105], moved[40]), strict=True):
        assert row["text"][row["value_start"] :].startswith(value)
        assert row["text"][row["sentence_start"] : row["sentence_end"]] == row["sentence"]
    lab.cli("review", "undo", 3)
    assert (1.05, None) in lab.records("value", "review")


@pytest.mark.parametrize(
    ("new", "wanted"),
    [
        ("A has a modulus of 5 GPa , and B a strength of ^5 GPa as cast .", "5 GPa"),
        ("B a strength of ^5 GPa as cast. A has a modulus of 5 GPa.", "5 GPa"),
        (r"A has a modulus of 5 GPa, and B a strength of $^5\,\mathrm{GPa}$ as cast.", "5"),
        ("A has a modulus of 5 GPa, and B a strength of 2.5 GPa as cast.", None),
        ("Quite another paper, in which we pressed at 5 GPa for an hour.", None),
    ],
)
def test_a_place_is_found_by_its_surroundings(new, wanted):
    old = "A has a modulus of 5 GPa, and B a strength of 5 GPa as cast."
    start, text = new.find("^"), new.replace("^", "")
    found = same_place(old, old.rindex("5 GPa"), old.index(" as cast"), text)
    assert found == (wanted and (start, start + len(wanted)))


def test_a_kept_record_follows_the_usual_unit(lab):
    lab.measure("PS", [2], "crazing stress", "GPa")
    lab.extract()
    lab.decide("edit", "p0", "--value", "3")
    lab.measure("PS", [40, 50, 60], "crazing stress", "MPa", prefix="q")
    lab.extract()
    assert lab.records("value", "unit", "review")[:2] == [(3000, "MPa", "edited"), (40, "MPa", None)]


def test_a_confirmed_record_learns_a_standard_name(lab, tmp_path):
    lab.extract(a="<M Zorbex> has a <P Tg> of <V 100 °C>.")
    lab.decide("confirm", "a")
    (tmp_path / "own.csv").write_text("name,synonyms\npolyzorbene,Zorbex\n")
    lab.cli("dictionary", "add", tmp_path / "own.csv")
    lab.extract()
    assert lab.records("material_normalized", "review") == [("polyzorbene", "confirmed")]


def test_decisions_made_during_a_run_show_at_once_and_last(lab, monkeypatch):
    lab.extract(a=FOUND)
    lab.decide("reject", "a", nth=1)
    lab.label(a=LATER["another material"])
    publish = extract._publish

    def decide_first(*arguments):
        lab.decide("edit", "a", "--value", "105")
        lab.cli("review", "undo", 1)
        assert lab.records() == [("PS", 105, "edited"), ("PS", 1.05, None)]
        return publish(*arguments)

    monkeypatch.setattr(extract, "_publish", decide_first)
    extract.extract_records(lab.workspace, SILENT, "labels")
    assert lab.records() == [("PS", 105, "edited"), ("PMMA", 1.05, None)]


def test_a_record_that_changed_unseen_is_left_alone(lab):
    lab.extract(a=FOUND)
    seen = named_record(lab.db, "a", FOUND.index("<V") - 8, None)
    lab.extract(a=LATER["another material"])
    with pytest.raises(UserError, match="no longer as you saw it"):
        decide(lab.workspace, seen["document"], seen["value_start"], record_stamp(seen), "confirmed", "curator-a")


def test_edits_are_read_as_people_type_them(lab):
    lab.extract(a=FOUND)
    for options, wanted in [
        (["--value", "above 212 ± 9 °F"], {"value": 100, "uncertainty": 5, "qualifier": "above"}),
        (["--value", "-20 to -5"], {"value": None, "low": -20, "high": -5, "qualifier": None, "uncertainty": None}),
        (["--property", "Tm"], {"property": "melting temperature", "low": -20}),
        (["--property", "ionic conductivity", "--value", "1.2e-4", "--unit", "mS/cm"], {"value": 1.2e-7}),
        (["--material", "PMMA"], {"material_normalized": "poly(methyl methacrylate)", "value": 1.2e-7}),
        (["--standard-name", ""], {"material_normalized": None, "polymer_class": None}),
        (["--components", "PCL"], {"composition": "blend"}),
        (["--components", "5 wt% SiO2; PCL"], {"composition": "composite"}),
        (["--conditions", "298.15 K; in the dark"], {"confidence": 1}),
    ]:
        lab.decide("edit", "a", *options)
        record = lab.json("review", "show", "a")[0]
        assert {name: record[name] for name in wanted} == wanted
    assert [(one["amount"], one["material"]) for one in record["components"]] == [("5 wt%", "SiO2"), (None, "PCL")]
    assert [(one["name"], one["value"]) for one in record["conditions"]] == [("temperature", 25), ("other", None)]
    assert json.loads(lab.cli("export").stdout.splitlines()[0])["review"] == "edited"


def test_bad_edits_say_what_is_wrong_and_save_nothing(lab):
    lab.extract(a=FOUND)
    for options, message in [
        ([], "Nothing was changed"),
        (["--value", "high"], "cannot be read"),
        (["--value", "5 and 7"], "cannot be read"),
        (["--value", "not 5"], "cannot be read"),
        (["--value", "5 MPa"], "does not convert"),
        (["--unit", "9**9**9"], "does not convert"),
        (["--property", "tensile strength"], "does not convert"),
        (["--property", " "], "needs a property"),
    ]:
        assert message in lab.decide("edit", "a", *options, fails=True)
    assert lab.json("review", "history") == []
    assert "implausible" in lab.decide("edit", "a", "--value", "10500")
    lab.decide("confirm", "a")
    assert lab.records("flag", "review")[0] == (None, "edited")


def test_a_wrong_span_waits_for_the_next_round(lab):
    lab.label("--split", "dev", held="<M PVC> shows a <P Tg> of <V 80 °C>.")
    lab.extract(a=FOUND, b="<M PET> melts with a <P Tm> of <V 250 °C>.")
    assert "next annotation round" in lab.decide("reject", "a", "--wrong-span")
    assert "held out" in lab.decide("reject", "held", "--wrong-span")
    lab.decide("reject", "b", "--wrong-span")
    lab.cli("review", "undo", 3)
    (report,) = reported_documents(lab.db)
    assert (report.id, report.labelled, len(open_reports(lab.db))) == ("a", True, 2)
    picks, labelled = pick_abstracts(lab.workspace, SILENT, 1, Plan())
    assert ([pick.document for pick in picks], labelled) == ([report.document], {report.document})

    lab.db["annotators"].insert({"name": "annotator-a", "email": "a@example.org"})
    assign(
        lab.db, create_round(lab.db, "relabel", "", ""), [NewAssignment(report.document, "annotator-a", "prefilled")]
    )
    for state, waiting in (("waiting", 0), ("withdrawn", 1), ("submitted", 0)):
        set_state(lab.db, 1, state)
        assert len(reported_documents(lab.db)) == waiting
    lab.decide("reject", "a", "--wrong-span")
    assert reported_documents(lab.db) == [report]
