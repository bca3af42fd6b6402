import pytest

from annotation.documents import Annotation
from workbench.adjudication.messages import remarks as said_about
from workbench.adjudication.queue import Reason, open_cases
from workbench.adjudication.saving import save_work
from workbench.adjudication.worksheet import open_worksheet
from workbench.store.rounds import NewAssignment, assign, set_state

TEXT = "Films of PEO and nylon 6 were cast."


def reasons(workspace, round=None):
    return [set(case.reasons) for case in open_cases(workspace, round)]


def test_agreement_needs_no_curator_even_under_an_older_name_of_the_label(workspace, desk):
    desk.label(TEXT, "annotator-a", ("nylon", "POLYMER_CLASS"))
    desk.label(TEXT, "annotator-b", ("nylon", "POLYMER_FAMILY"))
    desk.label(TEXT, "annotator-c", "PEO", round=1, served="check")
    assert reasons(workspace) == []
    desk.label(TEXT, "annotator-b", "nylon")
    assert reasons(workspace) == [{Reason.DIFFER}]


@pytest.mark.parametrize("annotator", ["annotator-a", None])
@pytest.mark.parametrize(
    ("marks", "remarks", "reason"),
    [
        (["nylon", "nylon 6"], {}, Reason.OVERLAP),
        (["and nylon", "nylon 6"], {}, Reason.OVERLAP),
        (["PEO"], {"unsure": True}, Reason.UNSURE),
        (["PEO"], {"note": "a blend?"}, Reason.NOTE),
        ([], {"disputed": ((9, 12),)}, Reason.UNDECIDED),
    ],
)
def test_one_version_waits_until_a_curator_has_saved(workspace, desk, annotator, marks, remarks, reason):
    key = desk.label(TEXT, annotator, *marks, **remarks)
    assert reasons(workspace) == [{reason}]
    save_work(workspace, key, Annotation(None, ()), open_worksheet(workspace, key).stamp, "curator-a")
    assert reasons(workspace) == []


def test_work_that_another_person_edited_is_shown(workspace, desk, site):
    key = desk.label(TEXT, "annotator-a", "PEO", round=1, edited_by="annotator-b")
    assert reasons(workspace) == [{Reason.EDITED}]
    for address in ("/adjudication/", f"/adjudication/documents/{key}"):
        assert "annotator-a had their work edited by annotator-b" in site.get(address).text


def test_later_work_reopens_a_document_unless_it_confirms_the_labels(workspace, desk):
    desk.label(TEXT, None, "PEO")
    desk.label(TEXT, "annotator-a", "PEO", round=1)
    assert reasons(workspace) == []
    desk.label(TEXT, "annotator-a", "PEO", "nylon 6", round=2)
    assert reasons(workspace) == reasons(workspace, 2) == [{Reason.REOPENED}]
    assert reasons(workspace, 3) == []


def test_two_labels_on_the_same_words_are_one_span_once_they_are_merged(workspace, desk):
    desk.label(TEXT, "annotator-a", ("nylon", "POLYMER_CLASS"), ("nylon", "POLYMER_FAMILY"))
    desk.label(TEXT, "annotator-b", ("nylon", "POLYMER_CLASS"))
    assert reasons(workspace) == []


def test_versions_from_before_a_relabelling_make_no_conflicts_but_their_remarks_are_read(workspace, desk):
    for name in ("annotator-a", "annotator-b", "annotator-c"):
        key = desk.label(TEXT, name, "PEO", round=1)
    desk.label(TEXT, "annotator-d", "PEO", round=1, note="a blend?")
    desk.relabel(TEXT, "annotator-a", "PEO", "nylon 6")
    sheet = open_worksheet(workspace, key)
    assert (reasons(workspace), sheet.conflicts) == ([{Reason.NOTE}], [])
    assert sheet.work.spans == desk.spans(TEXT, "PEO", "nylon 6")
    assert said_about(sheet)[0].startswith("annotator-b has no vote")
    desk.relabel(TEXT, "annotator-b", "PEO")
    assert reasons(workspace) == [{Reason.DIFFER, Reason.NOTE}]
    assert [version.annotator for version in open_worksheet(workspace, key).versions] == ["annotator-a", "annotator-b"]


def test_a_note_left_with_a_skip_is_unread_until_marked_and_again_when_it_changes(workspace, desk, site):
    key = desk.label(TEXT, "annotator-a", "PEO", round=1)
    workspace.db.execute("insert into annotators (name, email) values ('annotator-b', 'b@example.org')")
    assign(workspace.db, 1, [NewAssignment(key, "annotator-b", "blind")])
    set_state(workspace.db, 1, "skipped", "<b>not</b> a polymer paper")
    assert "1 unread" in site.get("/adjudication/").text
    for address in ("/adjudication/skipped", f"/adjudication/documents/{key}"):
        assert "&lt;b&gt;not&lt;/b&gt; a polymer paper" in site.get(address).text
    assert "1 unread" not in site.post("/adjudication/skipped/1/read", follow_redirects=True).text
    set_state(workspace.db, 1, "skipped", "on second thoughts")
    assert "1 unread" in site.get("/adjudication/").text
    save_work(workspace, key, Annotation(None, ()), open_worksheet(workspace, key).stamp, "curator-a")
    assert "1 unread" not in site.get("/adjudication/").text


def test_next_keeps_to_the_filter_goes_round_and_avoids_a_colleagues_document(app, desk, site):
    first = desk.label(TEXT, "annotator-a", unsure=True)
    desk.label("A second text on gels.", "annotator-a", note="why?")
    third = desk.label("A third, about foams.", "annotator-a", unsure=True)

    def following(after):
        return site.get(f"/adjudication/next?after={after}&reason=unsure").location

    assert following(first) == f"/adjudication/documents/{third}?reason=unsure"
    assert following(third) == f"/adjudication/documents/{first}?reason=unsure"
    app.extensions["presence"].enter("curator-b", third)
    assert following(first) == "/adjudication/?reason=unsure"
    assert "curator-b opened this document" in site.get(f"/adjudication/documents/{third}").text


def test_any_document_is_found_by_its_id(desk, site):
    key = desk.label(TEXT, None, "PEO")
    found = site.get("/adjudication/find", query_string={"name": f" {desk.stored(key).document.id} "})
    assert found.location == f"/adjudication/documents/{key}"
    assert "No document has the id" in site.get("/adjudication/find?name=nothing", follow_redirects=True).text
    assert "no document number 99" in site.get("/adjudication/documents/99").text
    assert site.get(f"/adjudication/documents/{10**30}").status_code == 404
    assert site.get(f"/adjudication/?round={10**30}&saved={10**30}&page=9").status_code == 200
