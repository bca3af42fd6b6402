"""Reading, editing and publishing the guidelines, and the dictionary's entries."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from markupsafe import Markup

from annotation.labelstudio.config import instructions_html
from guidelines.errors import UserError
from guidelines.ontology import Role
from workbench.guidelines import drafts
from workbench.guidelines.affected import affected_by_draft, affected_by_version
from workbench.guidelines.differences import label_changes, text_changes
from workbench.guidelines.growth import KINDS, entries_shown, switch_term
from workbench.guidelines.labels import add_label, edit_label, merge_labels
from workbench.guidelines.publishing import publish, require_annotators
from workbench.guidelines.versions import current_version, numbered_version, previous_content, version_history
from workbench.site.context import current_workspace
from workbench.site.jobs import run_in_background
from workbench.site.paging import requested_page
from workbench.site.relabelling import RelabellingList
from workbench.store.annotators import active_annotators
from workbench.store.database import transaction
from workbench.store.guidelines import Content, steps_to

TERMS_A_PAGE = 50
LARGEST_KEY = 2**62

blueprint = Blueprint("guidelines", __name__, url_prefix="/guidelines")


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    version = current_version(workspace)
    behind = [one.name for one in active_annotators(workspace.db) if one.guideline_version != version.stamp]
    return _page("index", html=_html(version.content.text), behind=behind)


@blueprint.get("/draft")
def edit() -> str:
    draft = drafts.current_draft(current_workspace())
    return _editor(draft.content.text, draft.key)


@blueprint.post("/draft")
def save() -> ResponseReturnValue:
    """A refusal comes with the editor, so that what was typed is not lost."""
    text, opened = request.form["text"], _revision()
    try:
        saved = drafts.save_text(current_workspace(), text, opened, current_user.name)
    except drafts.Clash as clash:
        return _editor(clash.text, clash.draft.key, clash), 409
    except UserError as error:
        return _editor(text, opened, error), 400
    if saved.content.text.split() != text.split():
        flash("Saved, together with the changes that were made to the draft while you were editing.")
    elif request.form.get("then") != "review":
        flash("The draft is saved. Annotators see it once you publish.", "success")
    return redirect(url_for(".review" if request.form.get("then") == "review" else ".edit"))


@blueprint.post("/preview")
def preview() -> dict[str, str]:
    return {"html": instructions_html(drafts.checked_text(str(request.get_json())))}


@blueprint.get("/labels")
def labels() -> str:
    return _page("labels", roles=Role)


@blueprint.post("/labels/add")
def new_label() -> ResponseReturnValue:
    fields = {field: request.form[field] for field in ("name", "role", "description")}
    add_label(current_workspace(), current_user.name, **fields)
    return _drafted()


@blueprint.post("/labels/change")
def change_labels() -> ResponseReturnValue:
    workspace = current_workspace()
    with transaction(workspace.db):
        ontology = drafts.seen_draft(workspace, _revision()).content.ontology
        for name in ontology.names:
            fields = {field: request.form[f"{field}:{name}"] for field in ("name", "role", "description", "colour")}
            # The picker always sends a colour, in lower case, even for a label that has none of its own.
            if fields["colour"] == ontology.colours[name].lower():
                del fields["colour"]
            edit_label(workspace, current_user.name, name, **fields)
    return _drafted()


@blueprint.post("/labels/merge")
def merge() -> ResponseReturnValue:
    merge_labels(current_workspace(), current_user.name, request.form["label"], request.form["into"])
    return _drafted()


@blueprint.get("/review")
def review() -> str:
    workspace = current_workspace()
    draft, current = drafts.current_draft(workspace), current_version(workspace)
    return _page(
        "review",
        draft=draft,
        steps=steps_to(workspace.db, draft),
        list=RelabellingList(affected_by_draft(workspace, current.content, draft.content)),
        **_differences(current.content, draft.content),
    )


@blueprint.post("/draft/undo")
def undo() -> ResponseReturnValue:
    drafts.undo_step(current_workspace(), _revision())
    return redirect(url_for(".review"))


@blueprint.post("/draft/discard")
def discard() -> ResponseReturnValue:
    drafts.discard_draft(current_workspace(), _revision(), current_user.name)
    return redirect(url_for(".review"))


@blueprint.post("/publish")
def publish_draft() -> ResponseReturnValue:
    version = publish(current_workspace(), _revision(), current_user.name, request.form.get("note", ""))
    flash(f"Version {version.number} is published.", "success")
    if active_annotators(current_workspace().db):
        try:
            return send(version.number)
        except UserError as error:
            flash(
                f"Label Studio gets it at the next exchange, and nothing was sent for relabelling: {error}", "warning"
            )
    return redirect(url_for(".version", number=version.number))


@blueprint.get("/versions")
def history() -> str:
    return _page("history", versions=version_history(current_workspace()))


@blueprint.get("/versions/<int:number>")
def version(number: int) -> str:
    workspace = current_workspace()
    found = numbered_version(workspace, number)
    return _page(
        "version",
        version=found,
        html=_html(found.content.text),
        list=RelabellingList(affected_by_version(workspace, found)),
        **_differences(previous_content(workspace, found), found.content),
    )


@blueprint.post("/versions/<int:number>/send")
def send(number: int) -> ResponseReturnValue:
    workspace, documents = current_workspace(), []
    require_annotators(workspace)
    if "relabel" in request.form:
        documents = RelabellingList(affected_by_version(workspace, numbered_version(workspace, number))).keys
    title = "Sending abstracts for relabelling" if documents else "Showing the guidelines in Label Studio"
    return run_in_background(title, "workbench.guidelines.publishing:deliver", documents=documents)


@blueprint.post("/versions/<int:number>/restore")
def restore(number: int) -> ResponseReturnValue:
    drafts.restore_text(current_workspace(), number, current_user.name)
    return redirect(url_for(".review"))


@blueprint.get("/dictionary")
def dictionary() -> str:
    show, page = request.args.get("show", "all"), requested_page()
    counts, entries = entries_shown(
        current_workspace(), show if show in KINDS else "all", request.args.get("words", "")
    )
    end = page * TERMS_A_PAGE
    rows = entries[end - TERMS_A_PAGE : end]
    return _page("dictionary", counts=counts, show=show, rows=rows, page=page, has_more=len(entries) > end)


@blueprint.post("/dictionary/grow")
def grow() -> ResponseReturnValue:
    return run_in_background("Growing the dictionary", "workbench.guidelines.growth:grow_dictionary")


@blueprint.post("/dictionary")
def switch() -> ResponseReturnValue:
    for button, used in (("on", True), ("off", False), ("auto", None)):
        if button in request.form:
            flash(switch_term(current_workspace(), request.form[button], used, current_user.name), "success")
    return redirect(request.full_path)


def _page(name: str, **context: object) -> str:
    workspace = current_workspace()
    shared = {
        "draft": drafts.current_draft(workspace),
        "current": current_version(workspace),
        "annotators": active_annotators(workspace.db),
    }
    return render_template(f"guidelines/{name}.html", **shared | context)


def _editor(text: str, revision: int, fault: UserError | None = None) -> str:
    return _page("edit", text=text, revision=revision, html=_html(text[: drafts.LONGEST_TEXT]), fault=fault)


def _html(text: str) -> Markup:
    return Markup(instructions_html(text))


def _differences(old: Content, new: Content) -> dict[str, object]:
    return {
        "changed_labels": list(label_changes(old.ontology, new.ontology)),
        "hunks": text_changes(old.text, new.text),
    }


def _drafted() -> ResponseReturnValue:
    flash("It is in the draft. Annotators see it once you publish.", "success")
    return redirect(url_for(".labels"))


def _revision() -> int:
    revision = request.form.get("revision", 0, type=int)
    return revision if 0 < revision < LARGEST_KEY else abort(400)
