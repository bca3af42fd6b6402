"""Answering proposed synonyms, looking over the groups, and the word vectors."""

from typing import Any, TypeVar, cast, get_args

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from guidelines.errors import UserError
from workbench.embeddings.stored import similar_terms, vectors_origin
from workbench.jobs.control import start_job
from workbench.jobs.state import Job, latest_job
from workbench.site.context import current_workspace
from workbench.site.paging import requested_page
from workbench.store.synonym_pairs import last_search
from workbench.store.synonyms import Verdict, all_answers
from workbench.synonyms import answering
from workbench.synonyms.grouping import in_words
from workbench.synonyms.listing import listed_answers, listed_groups
from workbench.synonyms.questions import next_questions, published_run, retrain_if_due

SEARCHING, TRAINING = "Finding synonyms", "Training word vectors"
PAGE_ROWS = 50
T = TypeVar("T")

blueprint = Blueprint("synonyms", __name__, url_prefix="/synonyms")


@blueprint.get("/")
def index() -> str:
    workspace = current_workspace()
    label = answering.resolved_label(workspace, label) if (label := request.args.get("label")) else None
    standing = [one for one in all_answers(workspace.db) if not one.undone_by]
    return render_template(
        "synonyms/index.html",
        question=next(iter(next_questions(workspace, 1, label)), None),
        last=next((one for one in reversed(standing) if one.curator == current_user.name), None),
        verdicts=[one.verdict for one in standing],
        label=label,
        labels=workspace.guidelines.ontology.entity_labels,
        search=last_search(workspace.db),
        run=published_run(workspace),
        job=_job(SEARCHING),
    )


@blueprint.post("/answer")
def answer() -> ResponseReturnValue:
    workspace, form = current_workspace(), request.form
    verdict = cast(Verdict, form["verdict"]) if form["verdict"] in get_args(Verdict) else abort(400)
    given = answering.answer(workspace, form.get("label"), form["one"], form["other"], verdict, current_user.name)
    retrain_if_due(workspace)
    return _back(f"{in_words(given)}.")


@blueprint.post("/answers/<int:key>/undo")
def undo(key: int) -> ResponseReturnValue:
    return _back(f"{in_words(answering.undo_answer(current_workspace(), key, current_user.name))}. That is undone.")


@blueprint.post("/ungroup")
def ungroup() -> ResponseReturnValue:
    answering.undo_group(current_workspace(), request.form["label"], request.form["name"], current_user.name)
    return _back(f"The group “{request.form['name']}” is taken apart.")


@blueprint.post("/find")
def find() -> ResponseReturnValue:
    start_job(current_workspace(), SEARCHING, "workbench.synonyms.proposing:propose_synonyms")
    return redirect(url_for(".index"))


@blueprint.get("/groups")
def groups() -> str:
    workspace = current_workspace()
    found = listed_groups(workspace, request.args.get("containing", ""))
    return render_template("synonyms/groups.html", labels=workspace.guidelines.ontology.entity_labels, **_page(found))


@blueprint.get("/answers")
def answers() -> str:
    found = listed_answers(current_workspace(), request.args.get("containing", ""))
    return render_template("synonyms/answers.html", **_page(found))


@blueprint.get("/similar")
def similar() -> str:
    workspace, term = current_workspace(), request.args.get("term", "").strip()
    origin, found, fault = None, [], None
    try:
        origin = vectors_origin(workspace)
        found = similar_terms(workspace, term) if origin and term else []
    except UserError as error:
        fault = str(error)
    return render_template(
        "synonyms/similar.html", origin=origin, term=term, found=found, fault=fault, job=_job(TRAINING)
    )


@blueprint.post("/similar/train")
def train_embeddings() -> ResponseReturnValue:
    start_job(current_workspace(), TRAINING, "workbench.embeddings.train:train_embeddings")
    return redirect(url_for(".similar"))


def _back(message: str) -> ResponseReturnValue:
    """To the list that the form was on, with the message; else to the questions, which show the last answer anyway."""
    if (view := request.args.get("back")) in ("groups", "answers"):
        flash(message, "success")
        return redirect(url_for(f".{view}", containing=request.args.get("containing"), page=request.args.get("page")))
    return redirect(url_for(".index", label=request.args.get("label")))


def _page(rows: list[T]) -> dict[str, Any]:
    end = (page := requested_page()) * PAGE_ROWS
    return {"rows": rows[end - PAGE_ROWS : end], "total": len(rows), "page": page, "has_more": end < len(rows)}


def _job(title: str) -> Job | None:
    job = latest_job(current_workspace())
    return job if job and job.title == title and job.state != "done" else None
