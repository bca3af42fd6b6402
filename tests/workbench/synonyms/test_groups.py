import json
import sqlite3

import pytest

from extraction.materials.resolver import MATERIAL_ROLES
from guidelines.ontology import Role
from workbench.synonyms.lookup import group_of

pytestmark = pytest.mark.usefixtures("extracted")


@pytest.fixture
def say(cli):
    return lambda *words, **options: cli("synonyms", "answer", *words, "--by", "curator-a", **options).output


def groups(cli):
    listed = json.loads(cli("synonyms", "groups", "--json").stdout)
    return {group["name"]: {member["name"] for member in group["members"]} for group in listed}


def rows(workspace):
    return list(workspace.db.query("select * from extracted order by document"))


def test_a_group_takes_its_commonest_name_in_records_at_once_and_can_be_undone(workspace, cli, say, cells):
    before = rows(workspace)
    say("yes", "zorbex", "polyzorbanne")
    say("yes", "polyzorbanne", "Polyzorbane")
    names = cells("material", "material_normalized")
    assert {names[id][1].lower() for id in "abcd"} == {"polyzorbane"} and names["d"][0] == "zorbex"
    assert group_of(workspace, "Zorbex", MATERIAL_ROLES).name == names["d"][1]
    assert group_of(workspace, "zorbex", [Role.PROPERTY]) is None
    assert len(cli("export", "--material", "polyzorbanne").stdout.splitlines()) == 4

    cli("synonyms", "undo", 2)
    assert cells("material_normalized")["a"] is None and len(*groups(cli).values()) == 2
    cli("synonyms", "ungroup", "zorbex")
    assert rows(workspace) == before and not groups(cli)
    assert "undone already" in cli("synonyms", "undo", 1, fails=True).output


def test_groups_survive_extractions_and_follow_the_commonest_name(cli, say, cells, extract):
    say("yes", "zorbex", "polyzorbane")
    extract(**{id: f"In test {id}, [P zorbex] had a [N tensile strength] of [V 9 MPa]." for id in "xy"})
    assert {cells("material_normalized")[id] for id in "abdxy"} == {"zorbex"}
    cli("synonyms", "undo", 1)
    assert {cells("material_normalized")[id] for id in "abdxy"} == {None}


def test_a_standard_name_outranks_a_commoner_one_and_brings_its_class(say, cells):
    say("yes", "polyzorbane", "polystyrene")
    assert cells("material_normalized", "polymer_class")["a"] == ("polystyrene", "styrenic polymer")
    assert "two standard names" in say("yes", "polyzorbane", "polyethylene", fails=True)


def test_a_joined_property_gets_the_standard_unit_until_it_is_undone(workspace, cli, say, cells, extract):
    extract(
        x="We found that [P zorbex] has a [N vitrifying point] of [V 5 MPa].",
        y="We found that [P zorbex] has a [N vitrifying point] of [V 9000 K].",
    )
    say("yes", "vitrifying point", "glass transition temperature")
    joined = cells("property", "value", "unit")
    assert joined["e"] == ("glass transition temperature", 100, "degC")
    assert (joined["x"], joined["y"]) == (("vitrifying point", 5, "MPa"), ("vitrifying point", 9000, "K"))
    keys = [row["key"] for row in rows(workspace)]
    extract()
    assert cells("property", "value", "unit") == joined and [row["key"] for row in rows(workspace)] == keys
    cli("synonyms", "undo", 1)
    assert cells("property", "value", "unit")["e"] == ("vitrifying point", 373.15, "K")


def test_two_properties_that_the_table_lacks_come_to_share_a_unit(say, cells, extract):
    values = {"x": "snap load] of [V 2 kN", "y": "snap load] of [V 3 kN", "z": "snapping force] of [V 500 N"}
    extract(**{id: f"We found that [P zorbex] has a [N {words}]." for id, words in values.items()})
    say("yes", "snapping force", "snap load")
    assert cells("property", "value", "unit")["z"] == ("snap load", 0.5, "kN")


def test_components_are_named_too(say, cells, extract):
    extract(x="[P Polyethylene] with [A 5 wt%] [P zorbex] has a [N tensile strength] of [V 20 MPa].")
    say("yes", "zorbex", "polystyrene")
    (part,) = json.loads(cells("components")["x"])
    assert (part["material"], part["normalized"]) == ("zorbex", "polystyrene")


def test_an_abbreviation_keeps_the_meaning_that_its_abstract_gives_it(say, cells, extract):
    value = "has a [N tensile strength] of [V 9 MPa]."
    extract(
        bare=f"We found that [P PZB] {value}",
        same=f"We made [P polyzorbane] ([P PZB]). This [P PZB] {value}",
        other=f"We made [P polyzebrine] ([P PZB]). This [P PZB] {value}",
        unmarked=f"We bought polyzebrine ([P PZB]). This [P PZB] {value}",
        filler=f"We found that [I PZB] {value[:-1]} here.",
    )
    say("yes", "PZB", "polyzorbane")
    names = cells("material_normalized")
    assert names["bare"] == names["same"] == names["a"] is not None
    assert names["other"] is names["unmarked"] is names["filler"] is None


def test_a_no_stands_against_a_chain_of_yeses(cli, say):
    say("no", "zorbex", "polyzorbane")
    say("yes", "zorbex", "polyzorbanne")
    refusal = say("yes", "polyzorbanne", "polyzorbane", fails=True)
    assert "In answer 1, curator-a said that “zorbex” is not “polyzorbane”" in refusal
    assert "In answer 1" in say("yes", "polyzorbane", "Zorbex", fails=True)
    cli("synonyms", "undo", 1)
    say("yes", "polyzorbanne", "polyzorbane")
    assert "in one group" in say("no", "zorbex", "polyzorbane", fails=True)


def test_a_repeated_answer_or_a_late_skip_changes_nothing(cli, say):
    for verdict in ("unsure", "yes", "yes", "unsure"):
        say(verdict, "zorbex", "polyzorbane")
    assert [one["verdict"] for one in json.loads(cli("synonyms", "answers", "--json").stdout)] == ["yes", "unsure"]
    assert len(groups(cli)) == 1


def test_a_yes_is_held_back_when_the_table_comes_to_contradict_it(workspace, cli, say, cells, extract):
    say("yes", "zorbex", "polystyrene")
    with (workspace.guidelines.folder / "polymers.csv").open("a", encoding="utf-8") as table:
        table.write("zorbex,,,,,\n")
    extract()
    assert cells("material_normalized")["d"] == "zorbex" and not groups(cli)
    assert "two standard names" in json.loads(cli("synonyms", "answers", "--json").stdout)[0]["held_back"]


@pytest.fixture
def review(workspace, cli):
    def decide(action, id, *options):
        (start,) = workspace.db.execute(
            "select value_start from published join documents on documents.key = document where id = ?", (id,)
        ).fetchone()
        cli("review", action, id, start, *options)

    return decide


def test_a_record_that_is_brought_back_has_the_groups_of_today(cli, say, cells, review):
    say("yes", "zorbex", "polystyrene")
    review("confirm", "d")
    review("reject", "d")
    cli("synonyms", "undo", 1)
    cli("review", "undo", 2)
    assert cells("material_normalized", "review")["d"] == (None, "confirmed")


def test_a_curators_edit_stands_above_a_group(cli, say, cells, extract, review):
    say("yes", "polyzorbane", "polystyrene")
    review("edit", "a", "--material", "polyethylene")
    review("edit", "b", "--value", "21 MPa")
    extract()
    assert [cells("material_normalized")[id] for id in "ab"] == ["polyethylene", "polystyrene"]
    cli("synonyms", "undo", 1)
    assert [cells("material_normalized", "value")[id] for id in "ab"] == [("polyethylene", 11), (None, 21)]


def test_a_pair_that_makes_no_sense_is_refused(say):
    for names, cause in [
        (("zorbex", "zorbexx"), "No abstract has “zorbexx”"),
        (("zorbex", "tensile strength"), "different labels"),
        (("polystyrene", "PS", "--label", "polymer"), "one name already"),
        (("zorbex", " "), "Give two names"),
        (("zorbex", "polyzorbane", "--label", "PROPERTY_VALUE"), "not a label of names"),
    ]:
        assert cause in say("yes", *names, fails=True)


def test_answers_are_append_only(workspace, cli, say):
    say("no", "zorbex", "polyzorbane")
    cli("synonyms", "undo", 1)
    for table in ("synonym_answers", "undone_synonym_answers"):
        for statement in (f"delete from {table}", f"update {table} set curator = ''"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                workspace.db.execute(statement)
