import pytest

from annotation.adjudication.conflicts import has_majority
from annotation.adjudication.decisions import Precedent
from annotation.documents import Annotation
from guidelines.errors import UserError
from workbench.adjudication.like_cases import apply_elsewhere, like_cases_elsewhere
from workbench.adjudication.queue import Reason, open_cases
from workbench.adjudication.saving import Overtaken, save_work, undo_decision
from workbench.adjudication.worksheet import open_worksheet

TEXT = "Films of PEO, PVA and nylon 6 were cast."
PEO, PVA, NYLON = ("PEO", "POLYMER"), ("PVA", "POLYMER"), ("nylon 6", "POLYMER")


@pytest.fixture
def key(desk):
    """All agree on PEO, two of three on PVA, and nobody on the nylon."""
    desk.label(TEXT, "annotator-a", "PEO", "PVA", "nylon 6", round=1)
    desk.label(TEXT, "annotator-b", "PEO", "PVA", "nylon", round=1)
    return desk.label(TEXT, "annotator-c", "PEO", round=1)


@pytest.fixture
def save(workspace, desk, key):
    def save(*marks, still_open=(), stamp=None, curator="curator-a"):
        disputed = tuple((span.start, span.end) for span in desk.spans(TEXT, *still_open))
        work = Annotation(None, desk.spans(TEXT, *marks), disputed=disputed)
        return save_work(workspace, key, work, stamp or open_worksheet(workspace, key).stamp, curator)

    return save


def still_open(sheet):
    return [sheet.found.document.text[start:end] for start, end in sheet.work.disputed]


def test_saving_before_deciding_anything_keeps_the_majority_and_the_conflicts(workspace, desk, key):
    sheet = open_worksheet(workspace, key)
    save_work(workspace, key, sheet.work, sheet.stamp, "curator-a")
    assert desk.settled(key) == ([PEO, PVA], ["nylon 6"])
    assert still_open(open_worksheet(workspace, key)) == ["PVA", "nylon 6"]
    assert open_cases(workspace)[0].reasons == (Reason.UNDECIDED,)


def test_nested_spans_of_an_imported_file_are_still_offered_after_a_partial_save(workspace, desk):
    key = desk.label(TEXT, None, "nylon", "nylon 6")
    sheet = open_worksheet(workspace, key)
    save_work(workspace, key, sheet.work, sheet.stamp, "curator-a")
    (conflict,) = open_worksheet(workspace, key).conflicts
    assert {reading.spans for reading in conflict.readings} == {(), *((one,) for one in sheet.found.final.spans)}


def test_a_second_curator_is_stopped_and_sees_only_where_they_differ(workspace, desk, key, save):
    stamp = open_worksheet(workspace, key).stamp
    save("PEO", "PVA", "nylon 6")
    with pytest.raises(Overtaken, match="curator-a changed this document") as stopped:
        save("PEO", "PVA", "nylon", stamp=stamp, curator="curator-b")
    assert desk.settled(key) == ([PEO, PVA, NYLON], [])
    assert still_open(stopped.value.sheet) == ["nylon 6"]


def test_two_curators_who_settled_different_parts_both_keep_their_work(workspace, desk, key, save):
    stamp = open_worksheet(workspace, key).stamp
    save("PEO", still_open=["nylon 6"])
    with pytest.raises(Overtaken) as stopped:
        save("PEO", "PVA", "nylon 6", still_open=["PVA"], stamp=stamp, curator="curator-b")
    assert stopped.value.sheet.work == Annotation(None, desk.spans(TEXT, "PEO", "nylon 6"))


def test_a_pull_during_the_work_stops_the_save(workspace, desk, key, save):
    stamp = open_worksheet(workspace, key).stamp
    desk.label(TEXT, "annotator-c", "PEO", "Films", round=1)
    with pytest.raises(Overtaken, match="annotator-c changed") as stopped:
        save("PEO", "PVA", "nylon 6", stamp=stamp)
    assert still_open(stopped.value.sheet) == ["Films"]


def test_an_edit_reopens_only_what_it_changed_but_a_new_task_is_a_fresh_opinion(workspace, desk, key, save):
    save("PEO", "PVA", "nylon 6")
    desk.label(TEXT, "annotator-c", "PEO", "Films", round=1)
    assert still_open(open_worksheet(workspace, key)) == ["Films"]
    desk.label(TEXT, "annotator-c", "PEO", "nylon 6", round=2, source="another task")
    assert still_open(open_worksheet(workspace, key)) == ["PVA"]


def with_majority(workspace, key):
    sheet = open_worksheet(workspace, key)
    return [
        TEXT[one.start : one.end]
        for one in sheet.conflicts
        if (one.start, one.end) in sheet.work.disputed and has_majority(one, sheet.versions)
    ]


def test_following_the_majority_never_overrules_a_curator(workspace, desk, key, save):
    for name in ("annotator-d", "annotator-e"):
        desk.label(TEXT, name, "PEO", "PVA", round=1)
    assert with_majority(workspace, key) == ["PVA", "nylon 6"]
    save("PEO")
    desk.label(TEXT, "annotator-c", "Films", "PEO", ("PVA", "MONOMER"), round=1)
    assert still_open(open_worksheet(workspace, key)) == ["Films", "PVA"]
    assert with_majority(workspace, key) == ["Films"]


def test_following_the_majority_never_takes_a_relabelling_back(workspace, desk, key, save):
    save("PEO", "PVA", "nylon 6")
    desk.relabel(TEXT, "annotator-c", ("PEO", "MONOMER"), "PVA", "nylon 6")
    assert still_open(open_worksheet(workspace, key)) == ["PEO"]
    assert with_majority(workspace, key) == []


def test_decisions_are_undone_last_first_and_nothing_is_erased(workspace, desk, key, save):
    before = desk.settled(key)
    first, second = save("PEO"), save("PVA")
    with pytest.raises(UserError, match="no longer stands"):
        undo_decision(workspace, first.decision, "curator-b")
    undo_decision(workspace, second.decision, "curator-b")
    assert desk.settled(key) == ([PEO], [])
    undo_decision(workspace, first.decision, "curator-b")
    assert (desk.settled(key), desk.stored(key).final) == (before, None)
    assert workspace.db["annotations"].count == 8


def test_undoing_does_not_hide_the_edit_that_had_reopened_the_document(workspace, desk, key, save):
    save("PEO")
    desk.label(TEXT, "annotator-c", "PEO", "Films", round=1, note="films too?")
    undo_decision(workspace, save("PEO", "Films").decision, "curator-a")
    assert still_open(open_worksheet(workspace, key)) == ["Films"]
    assert open_cases(workspace)[0].reasons == (Reason.UNDECIDED, Reason.NOTE)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"spans": [[9, 12, "GAS"]]}, "no label GAS"),
        ({"spans": [[9, 12, "POLYMER"], [11, 17, "POLYMER"]]}, "cannot nest or cross"),
        ({"spans": [[9, 99, "POLYMER"]]}, "not a stretch"),
        ({"open": [[-1, 3]]}, "not a stretch"),
        ({"stamp": "new"}, "stamp"),
    ],
)
def test_bad_work_is_refused_and_nothing_is_stored(workspace, desk, key, site, fault, complaint):
    work = {"stamp": open_worksheet(workspace, key).stamp, "spans": [], "open": []}
    answer = site.post(f"/adjudication/documents/{key}/save", json=work | fault)
    assert answer.status_code == 400
    assert complaint in answer.json["error"]
    assert desk.stored(key).final is None


class TestLikeCases:
    @pytest.fixture
    def precedent(self, desk):
        spans = desk.spans(TEXT, ("PVA", "MONOMER"))
        return Precedent(TEXT, (spans[0].start, spans[0].end), spans)

    @pytest.fixture
    def others(self, desk):
        keys = []
        for text, marks, note in (
            ("🧪 PVA and PLA gels", ["PVA", "PLA"], ""),
            ("Dry PVA swells.", ["PVA"], "see this"),
        ):
            desk.label(text, "annotator-a", *marks, note=note)
            keys.append(desk.label(text, "annotator-b"))
        desk.label("Nobody disputes this PVA.", "annotator-a", "PVA")
        return keys

    @pytest.fixture
    def previewed(self, workspace, key, others, precedent):
        cases = like_cases_elsewhere(workspace, precedent, key)
        return {(case.sheet.found.key, case.sheet.stamp): [case.place[0]] for case in cases}

    def test_all_else_stays_open_and_one_undo_takes_it_back(self, workspace, desk, others, precedent, previewed):
        assert [key for key, _ in previewed] == others
        decision = apply_elsewhere(workspace, precedent, previewed, "curator-a")
        assert [desk.settled(key) for key in others] == [([("PVA", "MONOMER")], ["PLA"]), ([("PVA", "MONOMER")], [])]
        assert [case.reasons for case in open_cases(workspace) if case.key in others] == [
            (Reason.UNDECIDED,),
            (Reason.NOTE,),
        ]
        undo_decision(workspace, decision, "curator-a")
        assert [desk.stored(key).final for key in others] == [None, None]

    def test_nothing_is_applied_if_a_document_changed_since_the_preview(
        self, workspace, desk, others, precedent, previewed
    ):
        desk.label("Dry PVA swells.", "annotator-c", "PVA")
        with pytest.raises(UserError, match="changed since the preview"):
            apply_elsewhere(workspace, precedent, previewed, "curator-a")
        assert [desk.stored(key).final for key in others] == [None, None]
