import json
from collections import Counter

import numpy as np
import pytest

from annotation.documents import Annotation
from annotation.progress import SILENT
from guidelines.errors import UserError
from workbench.models.data import labelled_data
from workbench.selection import choosing
from workbench.selection.aims import Aim
from workbench.selection.choosing import select
from workbench.selection.unlabelled import shuffled
from workbench.settings import change_setting
from workbench.store.documents import Paper, add_labelled_text, add_paper
from workbench.store.labels import Origin, save_annotation
from workbench.store.picks import Pick, picks_of, save_picks
from workbench.store.relevance import add_mark
from workbench.store.rounds import NewAssignment, assign, create_round, withdraw_waiting
from workbench.store.splits import set_split
from workbench.workspace import Workspace

POLYMER = "Polystyrene"
OFF_TOPIC = "The galaxy is far away."


def text_of(workspace, key):
    return workspace.db.table("documents").get(key)["text"]


def label(workspace, key):
    save_annotation(workspace.db, key, Annotation("annotator-a", ()), Origin("a file", ""))


def keys(picks):
    return {pick.document for pick in picks}


@pytest.fixture
def no_random_share(workspace):
    change_setting(workspace.root, "rounds", "random_share", 0)
    set_split(workspace.db, add_labelled_text(workspace.db, "PVC burns.", source="a file"), "dev")


@pytest.mark.parametrize("strategy", ["default", "uncertainty", "random"])
def test_nothing_taken_repeated_or_irrelevant_is_picked(workspace, add, strategy):
    db = workspace.db
    labelled, held_out, waiting, withdrawn, unwanted, free, twin = (add(POLYMER) for _ in range(7))
    label(workspace, labelled)
    set_split(db, held_out, "test")
    db.execute("insert into annotators (name, email) values ('annotator-a', 'a@example.org')")
    for key in (waiting, withdrawn):
        round = create_round(db, "label", "", "")
        assign(db, round, [NewAssignment(key, "annotator-a", "blind")])
    withdraw_waiting(db, round)
    add_mark(db, unwanted, False, annotator=None, source="a curator")
    add(OFF_TOPIC)
    *_, other_twin = (add("A title.", text_of(workspace, key)) for key in (labelled, held_out, waiting, twin))
    picks = select(workspace, SILENT, 10**12, strategy)
    assert len(picks) == 3
    assert keys(picks) in ({withdrawn, free, twin}, {withdrawn, free, other_twin})


def test_the_strategy_passes_over_repeats_too_and_goes_on_to_the_next_pool(
    workspace, add, no_random_share, monkeypatch
):
    monkeypatch.setattr(choosing, "POOL", 1)
    monkeypatch.setattr("workbench.selection.unlabelled.READ_AT_ONCE", 4)
    label(workspace, labelled := add("PMMA, PLA and polystyrene"))
    for number in range(30):
        add(f"Title {number}.", text_of(workspace, labelled))
    free = {add(POLYMER), add(POLYMER)}
    assert keys(select(workspace, SILENT, 2, seed=0)) == free


def test_the_first_round_takes_dictionary_hits_and_a_random_share_to_validate(workspace, add):
    change_setting(workspace.root, "rounds", "random_share", 0)
    rich = {add(f"PMMA and polystyrene have a tensile strength of {number} MPa.") for number in range(8)}
    for _ in range(40):
        add("A polymer.")
    picks = select(workspace, SILENT, 10, seed=1)
    assert picks == select(workspace, SILENT, 10, seed=1)
    assert rich <= keys(picks)
    assert all("The dictionaries find “" in pick.reason for pick in picks if pick.document in rich and not pick.random)

    save_picks(workspace.db, round := create_round(workspace.db, "label", "", ""), picks)
    assert picks_of(workspace.db, round) == picks
    for pick in picks:
        label(workspace, pick.document)
    drawn = keys(pick for pick in picks if pick.random)
    assert (len(drawn), labelled_data(workspace).split.on("dev").keys()) == (2, drawn)


def test_validation_takes_imported_labels_and_documents_last_picked_by_lot(workspace, add):
    imported, again, *others = (add(POLYMER) for _ in range(20))
    for picks in ([Pick(key, "", False) for key in (again, *others)], [Pick(again, "", True)]):
        save_picks(workspace.db, create_round(workspace.db, "label", "", ""), picks)
    for key in (imported, again, *others):
        label(workspace, key)
    assert labelled_data(workspace).split.on("dev").keys() == {imported, again}


def test_the_lot_is_fair(workspace, add):
    stored = np.array([add(POLYMER) for _ in range(4)])
    random = np.random.default_rng(0)
    firsts = Counter(next(shuffled(workspace.db, stored, random))[0].key for _ in range(400))
    assert all(70 < firsts[key] < 130 for key in stored)


@pytest.mark.parametrize(
    ("aim", "fitting"),
    [
        (Aim(property="Glass transition temperatures"), {"named", "symbol"}),
        (Aim(property="Tg"), {"named", "symbol"}),
        (Aim(property="number-average molecular weight"), {"mass"}),
        (Aim(label="inorganic"), {"filled", "manganese"}),
        (Aim(search="sio2 FILL"), {"filled"}),
        (Aim(search='"glass transition"'), {"named"}),
        (Aim(search="glass transition"), {"named", "filled"}),
        (Aim(search="PLA", property="Tg", label=" "), {"symbol"}),
    ],
)
def test_aims(workspace, add, no_random_share, aim, fitting):
    texts = {
        "named": "The glass-transition temperature of polystyrene rises.",
        "symbol": "This polymer, PLA, has a T_{g} of 60 °C.",
        "mass": "The polystyrene had an Mn of 12 000 g/mol.",
        "manganese": "Polystyrene binds Mn and TiO2.",
        "filled": "Polystyrene with SiO_{2} fillers on glass shows a transition.",
    }
    stored = {name: add(text) for name, text in texts.items()}
    picks = select(workspace, SILENT, 5, aim=aim)
    assert keys(picks) == {stored[name] for name in fitting}
    assert all(pick.reason.startswith("Fits the ") and not pick.random for pick in picks)


def test_a_slow_computer_still_finds_a_rare_aim(workspace, add, no_random_share, monkeypatch):
    monkeypatch.setattr(choosing, "GATHERING_SECONDS", 0)
    monkeypatch.setattr(choosing, "ALL_SECONDS", 0)
    monkeypatch.setattr("workbench.selection.unlabelled.READ_AT_ONCE", 1)
    *_, rare = (add(beginning) for beginning in [POLYMER] * 9 + ["Polystyrene foam with TiO2"])
    for aim in (Aim(search="foam"), Aim(label="inorganic")):
        assert keys(select(workspace, SILENT, 1, aim=aim)) == {rare}


def test_only_the_unaimed_share_of_an_aimed_round_counts_as_random(workspace, add):
    aimed = {add("Polystyrene foam") for _ in range(10)}
    for _ in range(10):
        add(POLYMER)
    picks = select(workspace, SILENT, 5, "random", Aim(search="foam"))
    assert Counter(pick.random for pick in picks) == {True: 1, False: 4}
    assert keys(pick for pick in picks if not pick.random) <= aimed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategy": "clever"}, "no strategy 'clever'"),
        ({"aim": Aim(label="COLOUR")}, "no label 'COLOUR'"),
        ({"aim": Aim(property="tensil strenth")}, "Did you mean tensile strength"),
        ({"aim": Aim(search='%"*')}, "A search needs"),
        ({"aim": Aim(search="x' or 1=1 --")}, "No unlabelled abstract was found that fits"),
    ],
)
def test_what_cannot_be_chosen_is_refused(workspace, add, options, message):
    for _ in range(3):
        add(POLYMER)
    with pytest.raises(UserError, match=message):
        select(workspace, SILENT, 3, **options)


def test_an_empty_or_irrelevant_corpus_says_so(cli, add):
    assert "No unlabelled abstract is left." in cli("select", fails=True).stderr
    add(OFF_TOPIC)
    assert "relevance filter “topic”" in cli("select", fails=True).stderr


def test_a_preview_says_when_it_is_short(cli, add):
    add(POLYMER)
    result = cli("select", "--size", 2, "--json", "--search", "polystyrene")
    (row,) = json.loads(result.stdout)
    assert row["reason"] == "Fits the search “polystyrene”. The dictionaries find “Polystyrene”."
    assert "Only 1 " in result.stderr


def test_an_ontology_with_no_dictionaries(tmp_path):
    (tmp_path / "own.toml").write_text('name = "own"\n[[labels]]\nname = "STAR"\n')
    workspace = Workspace.create(tmp_path / "own", str(tmp_path / "own.toml"))
    for text in (OFF_TOPIC, "Sirius is bright.", "Vega spins quickly."):
        add_paper(workspace.db, Paper(text), "a file")
    assert len(select(workspace, SILENT, 3)) == 3
    with pytest.raises(UserError, match="Aim at a search"):
        select(workspace, SILENT, 3, aim=Aim(label="star"))
    workspace.close()
