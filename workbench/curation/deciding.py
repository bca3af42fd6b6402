"""Confirming, editing and rejecting records, and taking that back."""

import hashlib
import json
from typing import Any

from sqlite_utils import Database

from guidelines.errors import UserError
from workbench.curation.applying import apply_at_once
from workbench.curation.edits import Edit, Editor, as_typed
from workbench.curation.wording import in_words
from workbench.store import corrections as store
from workbench.store.abstract_words import unmarked
from workbench.store.adjudications import document_named
from workbench.store.corrections import Action, Correction, Row
from workbench.store.database import transaction
from workbench.store.records import decoded, records_of_document
from workbench.synonyms.applying import apply_to_documents
from workbench.workspace import Workspace

LONGEST_NOTE = 2000


def record_stamp(record: dict[str, Any]) -> str:
    """Of a decoded record. It changes with anything that a curator would judge."""
    return hashlib.sha256(repr(as_typed(record)).encode()).hexdigest()[:12]


def shown_row(db: Database, document: int, start: int, stamp: str) -> Row:
    """The published record whose value starts there. Unlike its key, this address outlasts an extraction."""
    rows = list(db.query("select * from published where document = ? and value_start = ?", [document, start]))
    if row := next((row for row in rows if record_stamp(decoded(row)) == stamp), None):
        return row
    raise UserError("That record is no longer as you saw it: a curator or an extraction has changed it. Look again.")


def named_record(db: Database, paper: str, start: int, material: str | None) -> dict[str, Any]:
    found = [record for record in records_of_paper(db, paper) if record["value_start"] == start]
    if not found:
        raise UserError(f"{paper} has no record that starts at {start}. `workbench review show` lists its records.")
    chosen = [one for one in found if material is None or unmarked(one["material"] or "") == unmarked(material)]
    if len(chosen) != 1:
        names = " and ".join(unmarked(one["material"] or "no material") for one in found)
        raise UserError(f"In {paper}, the value at {start} belongs to {names}. Name one with --of.")
    return chosen[0]


def records_of_paper(db: Database, name: str) -> list[dict[str, Any]]:
    """By id or DOI. Until the next extraction, they may still belong to an earlier wording."""
    wordings = store.variants(db, document_named(db, name))
    return [record for wording in wordings for record in records_of_document(db, wording)]


def decide(
    workspace: Workspace,
    document: int,
    start: int,
    stamp: str,
    action: Action,
    curator: str,
    *,
    edit: Edit | None = None,
    note: str = "",
    wrong_span: bool = False,
) -> Correction:
    """`stamp` is of the record that the curator saw. One that has changed since is left alone."""
    db = workspace.db
    if len(note) > LONGEST_NOTE:
        raise UserError(f"A note may have {LONGEST_NOTE:,} characters at most. Shorten it.")
    with transaction(db):
        seen = shown_row(db, document, start, stamp)
        kept = None
        if action == "confirmed":
            is_doubted = (seen["flag"] or "").startswith("implausible")
            if seen["review"] and not is_doubted:
                raise UserError(f"This record is {seen['review']} already.")
            kept = seen | {"review": seen["review"] or action, "flag": None if is_doubted else seen["flag"]}
        elif action == "edited":
            text = store.document_text(db, document)
            cells = Editor(workspace.guidelines, decoded(seen), text).cells(edit or {})
            kept = seen | cells | {"review": action}
            if ungrouped := seen.get("ungrouped"):
                # Taking a synonym group apart must not bring back a name that the curator replaced.
                left = {name: cell for name, cell in json.loads(ungrouped).items() if name not in cells}
                kept["ungrouped"] = json.dumps(left) if left else None
        key = store.add_correction(db, action, seen, kept and kept | {"confidence": 1.0}, curator, note, wrong_span)
        apply_at_once(workspace, document)
        return _numbered(db, key)


def undo(workspace: Workspace, key: int, curator: str) -> str:
    """The decision before it stands again, or else what the last extraction found."""
    db = workspace.db
    with transaction(db):
        correction = _numbered(db, key)
        if correction.undone_by:
            raise UserError(f"Decision {key} was undone already, by {correction.undone_by}.")
        if not correction.stands:
            raise UserError(f"A later decision about the same record has replaced decision {key}. Undo that one first.")
        store.mark_undone(db, key, curator)
        apply_at_once(workspace, correction.document)
        apply_to_documents(workspace, store.variants(db, correction.document))
    return f"Undid decision {key}, which {correction.action} {in_words(correction.seen)}."


def _numbered(db: Database, key: int) -> Correction:
    if correction := store.find_correction(db, key):
        return correction
    raise UserError(f"There is no decision {key}. `workbench review history` lists them.")
