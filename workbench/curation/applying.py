"""Making the records agree with the decisions that stand.

A decision is about a place in a paper's text: that of the value. A confirmed or edited record is a row of its own,
which overrules whatever the tagger makes of that place, now or later. A rejection overrules only what repeats it.
"""

import json
from functools import cache

from sqlite_utils import Database

from guidelines.properties import load_properties
from workbench.curation.places import Place, moved_row, same_place
from workbench.curation.rejections import Listed, overlaps, repeats
from workbench.store.abstract_words import index_abstracts
from workbench.store.corrections import Row, document_text, seen_versions, variants
from workbench.store.records import ROW_FIELDS
from workbench.workspace import Workspace

KEPT = ("confirmed", "edited")


def apply_decisions(workspace: Workspace, run: int) -> None:
    """In a run's last transaction: after the rows of replaced variants are retired, before units and synonyms."""
    db, listed = workspace.db, _listed_properties(workspace)
    papers = db.execute(
        "select distinct coalesce(variant_of, key) from documents where key in (select document from corrections)"
    )
    for (paper,) in papers.fetchall():
        documents = variants(db, paper)
        rows = [row for row in _rows(db, documents) if row["removed_in"] is None]
        _reconcile(db, documents, rows, paper, run, listed)


def apply_at_once(workspace: Workspace, document: int) -> None:
    """For one paper, in the records that readers see and in those of a run under way."""
    db = workspace.db
    documents = variants(db, document)
    (run,) = db.execute("select run from published_run").fetchone()
    rows = _rows(db, documents)
    shown = (row["document"] for row in rows if row["added_in"] <= run and row["review"] not in KEPT)
    _reconcile(db, documents, rows, next(shown, document), run, _listed_properties(workspace))


def _listed_properties(workspace: Workspace) -> Listed:
    return cache(lambda: {entry.name for entry in load_properties(workspace.guidelines)})


def _reconcile(db: Database, documents: list[int], rows: list[Row], home: int, run: int, listed: Listed) -> None:
    """Kept records that are missing from `rows` are added to the wording `home`, as of `run`."""
    decisions = list(
        db.query(
            """select key, subject, document, value_start, value_end, materials, wrong_span, kept
            from standing_corrections where document in (select value from json_each(?)) order by key""",
            [json.dumps(documents)],
        )
    )
    wordings = {home, *(row["document"] for row in rows)}
    places = {(one["key"], wording): _place(db, one, wording) for one in decisions for wording in wordings}
    extracted = [row for row in rows if row["review"] not in KEPT]
    overruling: dict[int, int] = {}
    overruled: dict[int, Row] = {}
    for decision in decisions:
        there = [row for row in extracted if _is_at(row, places[decision["key"], row["document"]])]
        meant = _meant(json.loads(decision["materials"]), there)
        if meant and not decision["kept"]:
            versions, wrong_span = seen_versions(db, decision["subject"]), decision["wrong_span"]
            meant = [row for row in meant if any(repeats(row, seen, wrong_span, listed) for seen in versions)]
        for row in meant:
            overruling[row["key"]], overruled[decision["key"]] = decision["key"], row
    for row in extracted:
        if (key := overruling.get(row["key"])) != row["correction"]:
            review = "overruled" if key else None
            db.execute("update extracted set review = ?, correction = ? where key = ?", (review, key, row["key"]))
    missing = {one["key"]: one for one in decisions if one["kept"]}
    for row in rows:
        if row["review"] in KEPT and not missing.pop(row["correction"], None):
            db.execute("delete from extracted where key = ?", (row["key"],))
    for key, decision in missing.items():
        row = json.loads(decision["kept"]) | {"correction": key}
        if key in overruled and row["review"] == "confirmed":
            row |= _names_learnt_since(row, overruled[key], listed)
        # A value that the standing wording lacks stays with the text that has it.
        if row["document"] != home and (place := places[key, home]):
            row = moved_row(row, document_text(db, row["document"]), document_text(db, home), place) | {
                "document": home
            }
        cells = {name: row[name] for name in ("document", *ROW_FIELDS) if name in row} | {"added_in": run}
        db.execute(f"insert into extracted ({', '.join(cells)}) values (:{', :'.join(cells)})", cells)
        index_abstracts(db, [row["document"]])


def _meant(materials: dict[str, list[Row]], rows: list[Row]) -> list[Row]:
    """Of the rows with a decision's value, those that it is about: in "both A and B melt at 90 °C", A's alone.

    Where the tagger no longer gives the value to A, whichever new material has it instead is meant.
    """
    leanings = [
        (row, _likeness(row, materials["own"]) - _likeness(row, materials["others"]), row["removed_in"]) for row in rows
    ]
    # A run under way has rows of its own beside those that it will remove.
    with_own = {removed_in for _, leaning, removed_in in leanings if leaning > 0}
    return [row for row, leaning, removed_in in leanings if leaning > 0 or (not leaning and removed_in not in with_own)]


def _likeness(row: Row, materials: list[Row]) -> int:
    def of(other: Row) -> int:
        is_synonym = (
            row["material_normalized"] is not None and row["material_normalized"] == other["material_normalized"]
        )
        return int(4 * (row["material"] == other["material"]) + 2 * overlaps(row, other, "material") + is_synonym)

    return max(map(of, materials), default=0)


def _names_learnt_since(kept: Row, extracted: Row, listed: Listed) -> Row:
    """Confirming a record must not cut it off from a standard name that the tables give its very words later."""
    extracted = extracted | json.loads(extracted["ungrouped"] or "{}")  # A synonym group's name can be taken back.
    names = []
    if kept["material_normalized"] is None and kept["material"] == extracted["material"]:
        names += ["material_normalized", "polymer_class"] if extracted["material_normalized"] else []
    old, new = kept["property"], extracted["property"]
    is_unlisted = old != new and old not in listed() and new in listed()
    if is_unlisted and kept["property_text"] == extracted["property_text"] and not extracted["flag"]:
        names.append("property")
    return {name: extracted[name] for name in names}


def _is_at(row: Row, place: Place | None) -> bool:
    return place is not None and row["value_start"] < place[1] and place[0] < row["value_end"]


def _place(db: Database, decision: Row, wording: int) -> Place | None:
    start, end = decision["value_start"], decision["value_end"]
    if wording == decision["document"]:
        return start, end
    return same_place(document_text(db, decision["document"]), start, end, document_text(db, wording))


def _rows(db: Database, documents: list[int]) -> list[Row]:
    return list(
        db.query("select * from extracted where document in (select value from json_each(?))", [json.dumps(documents)])
    )
