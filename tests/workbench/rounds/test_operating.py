"""What an operator is told and can ask for, as far as that needs no Label Studio."""

import pytest

from annotation.documents import Annotation, Span
from annotation.progress import SILENT
from workbench.curation.wrong_spans import Reported
from workbench.overview import overview
from workbench.rounds import picking
from workbench.rounds.autopilot import Autopilot
from workbench.rounds.relabel import sent_back
from workbench.rounds.requests import Plan
from workbench.selection.aims import Aim
from workbench.site import rounds as rounds_page
from workbench.store.annotators import Annotator, save_annotator
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, save_annotation
from workbench.store.rounds import NewAssignment, assign, close_round, create_round
from workbench.store.stages import Stage, set_stage

TEXT = "Polystyrene has a glass transition temperature of 100 °C."


@pytest.fixture
def document(workspace):
    for name in ("annotator-a", "annotator-b", "O'Neil <b>"):
        save_annotator(workspace.db, Annotator(name, f"{name}@example.org"))
    return add_labelled_text(workspace.db, TEXT, source="a file")


def open_round(workspace, document):
    number = create_round(workspace.db, "label", "", "")
    assign(workspace.db, number, [NewAssignment(document, "annotator-a", "blind")])


def test_the_start_form_gives_its_plan_and_cancelling_takes_a_tick(workspace, document, page, monkeypatch):
    asked = []
    monkeypatch.setattr(rounds_page, "run_in_background", lambda *_, **order: asked.append(order) or "Started")
    page.goto("/rounds/")
    for field, value in {
        "#size": "30",
        "#overlap": "10",
        "#blind": "100",
        "#property": "Tg",
        "#search": '"a b"',
    }.items():
        page.fill(field, value)
    page.get_by_label("annotator-b", exact=True).uncheck()
    page.get_by_label("Share of O'Neil <b>").fill("2.5")
    page.get_by_label("Known-answer abstracts for annotator-a").fill("3")
    page.select_option("#strategy", "uncertainty")
    page.select_option("#label", "MONOMER")
    page.get_by_role("button", name="Start the round").click()
    page.wait_for_url("/rounds/start")
    order = asked.pop()
    assert (order.pop("number"), order.pop("alongside")) == (1, True)
    assert Plan(**order) == Plan(
        size=30,
        overlap=0.1,
        blind=1,
        shares={"annotator-a": 1, "O'Neil <b>": 2.5},
        checks={"annotator-a": 3, "O'Neil <b>": 0},
        strategy="uncertainty",
        aim=Aim("Tg", "MONOMER", '"a b"'),
    )

    open_round(workspace, document)
    page.goto("/rounds/")
    cancel = page.get_by_role("button", name="Cancel, and take back 1 unfinished task")
    cancel.click()
    page.get_by_label("discard any drafts").check()
    cancel.click()
    page.wait_for_url("/rounds/1/cancel")
    assert len(asked) == 1


def test_a_failed_extraction_does_not_hide_that_the_next_rounds_work_is_in(workspace, document):
    open_round(workspace, document)
    workspace.db.execute("update assignments set state = 'submitted'")
    close_round(workspace.db, 1)
    set_stage(workspace.db, [1], Stage("extract", "failed"))
    open_round(workspace, document)
    assert overview(workspace).next_step.action == "retry"
    workspace.db.execute("update assignments set state = 'submitted'")
    step = overview(workspace).next_step
    assert (step.action, step.round) == ("finish", 2)


def test_a_reported_paper_goes_back_in_the_wording_that_has_its_labels(workspace, document, monkeypatch):
    other = add_labelled_text(workspace.db, TEXT.replace(" has", "  has"), source="a file")
    assert workspace.db["documents"].get(other)["variant_of"] == document
    save_annotation(workspace.db, other, Annotation(None, (Span(0, 11, "POLYMER"),)), Origin("a file", ""))
    monkeypatch.setattr(picking, "reported_documents", lambda _: [Reported(document, "", True, False)])
    (pick,), labelled = picking.pick_abstracts(workspace, SILENT, 1, Plan())
    (again,) = sent_back(workspace, labelled, {"annotator-a": 1})
    assert pick.document == again.document == other


def test_the_server_pulls_less_often_between_rounds_and_at_once_when_one_starts(workspace, document):
    pauses, pulled_at = [], []

    class Clock:
        def wait(self, seconds):
            pauses.append(seconds)
            if len(pauses) == 6:
                open_round(workspace, document)
            return len(pauses) == 8

    pilot = Autopilot(workspace.root)
    pilot.tick = lambda _: pulled_at.append(sum(pauses))
    pilot.run(Clock())
    assert pulled_at == [0, 60, 90, 105]


def test_reported_abstracts_go_out_though_no_other_is_left(workspace, monkeypatch):
    with pytest.raises(picking.NothingLeft):
        picking.pick_abstracts(workspace, SILENT, 4, Plan())
    monkeypatch.setattr(picking, "reported_documents", lambda _: [Reported(1, "d", labelled=False, held_out=False)])
    picks, _ = picking.pick_abstracts(workspace, SILENT, 4, Plan())
    assert [(pick.document, pick.reason) for pick in picks] == [(1, picking.REPORTED)]
