"""The dictionary that grows from settled labels. Validation and test documents never add to it or judge it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from annotation.progress import SILENT, Progress
from guidelines.dictionaries import read_terms
from guidelines.errors import UserError
from training.splitting import TRAIN
from workbench.files import replacing
from workbench.guidelines.entries import GROWN_FILE, as_csv, judge_terms, rows_of, spelling_of
from workbench.guidelines.unchecked import unchecked_labels
from workbench.models.data import guarded_split
from workbench.store.database import transaction
from workbench.store.dictionary import Entry, all_entries, replace_entries, save_choice
from workbench.store.labels import annotated_documents
from workbench.store.splits import fix_splits, stored_splits
from workbench.workspace import Workspace

KINDS: dict[str, Callable[[Entry], bool]] = {
    "all": lambda entry: True,
    "new": lambda entry: entry.grown and entry.used,
    "off": lambda entry: entry.listed and not entry.used,
    "not taken up": lambda entry: not entry.listed and not entry.used,
    "chosen by hand": lambda entry: entry.choice is not None,
}


@dataclass(frozen=True)
class Growth:
    documents: int
    without_side: int
    added: int
    switched_off: int

    @property
    def summary(self) -> str:
        later = (
            f" {self.without_side:,} labelled abstracts may yet be drawn for validation, "
            "so they count only after the next training."
        )
        return (
            f"From {self.documents:,} training abstracts, the dictionary has {self.added:,} new terms "
            f"and {self.switched_off:,} switched off.{later if self.without_side else ''}"
        )


def grow_dictionary(workspace: Workspace, progress: Progress = SILENT) -> Growth:
    """Starts afresh each time, so a corrected label takes its term with it. Curators' choices stay."""
    db, guidelines = workspace.db, workspace.guidelines
    sources = {found.key: found for found in annotated_documents(db, guidelines.ontology)}
    sides = stored_splits(db)
    split = guarded_split(workspace, {key: found.settled for key, found in sources.items()}, drawable=())
    documents = {key: document for key, document in split.on(TRAIN).items() if key in sides}
    entries = judge_terms(guidelines, documents, unchecked_labels(workspace), progress)
    with transaction(db):
        if not sides.items() <= stored_splits(db).items():
            raise UserError("Documents changed sides while the dictionary grew. Run `workbench dictionary grow` again.")
        fix_splits(db, dict.fromkeys(documents, TRAIN))
        _adopt_edits(workspace)
        replace_entries(db, entries)
        uses = _write(workspace)
    return Growth(len(documents), len(sources.keys() - sides.keys()), uses.count(True), uses.count(False))


def entries_shown(workspace: Workspace, kind: str, words: str) -> tuple[dict[str, int], list[Entry]]:
    """How many entries there are of each kind, and those of one kind whose term or label has the words."""
    resolve, sought = workspace.guidelines.ontology.resolve, words.strip().casefold()
    entries = [replace(entry, label=resolve(entry.label) or entry.label) for entry in all_entries(workspace.db)]
    counts = {name: sum(map(fits, entries)) for name, fits in KINDS.items()}
    found = (entry for entry in entries if sought in entry.term.casefold() or sought == entry.label.casefold())
    return counts, list(filter(KINDS[kind], found))


def switch_term(workspace: Workspace, term: str, used: bool | None, curator: str) -> str:
    """None leaves it to its precision again."""
    db, spelling = workspace.db, spelling_of(term)
    with transaction(db):
        if all(entry.spelling != spelling for entry in all_entries(db)):
            raise UserError(
                f"“{term}” is not among the terms measured on the training abstracts. "
                "To switch off another, add a dictionary that lists it with use set to no."
            )
        _adopt_edits(workspace)
        save_choice(db, spelling, used, curator)
        _write(workspace)
    return f"“{term}” is {'left to its precision' if used is None else 'switched on' if used else 'switched off'}."


def _adopt_edits(workspace: Workspace) -> None:
    """A `use` cell that somebody changed in the file is a choice like any other, and must outlive the file."""
    path = workspace.guidelines.folder / GROWN_FILE
    written = {term: used for term, _, used in rows_of(all_entries(workspace.db))}
    for term in read_terms(path, workspace.guidelines.ontology) if path.is_file() else ():
        if written.get(term.text, term.used) != term.used:
            save_choice(workspace.db, spelling_of(term.text), term.used, "an edit of the file")


def _write(workspace: Workspace) -> list[bool]:
    path, rows = workspace.guidelines.folder / GROWN_FILE, rows_of(all_entries(workspace.db))
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(as_csv(rows))
    return [used for _, _, used in rows]
