"""What a run reads with, and which documents it has to read again."""

import hashlib
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from annotation.documents import Document, LabelledDocument
from annotation.progress import Progress
from guidelines.errors import UserError
from training.optimised.report import Optimisation
from training.screening import LEAST_CHANCE
from workbench.models.current import chosen_model, model_folder, named_model, present_names
from workbench.models.optimising import optimise_registered
from workbench.records.filters import open_filter
from workbench.records.reading import Order, Pending, screening_labels
from workbench.store.extractions import Stamps
from workbench.store.labels import settled_documents, stored_spans
from workbench.store.models import ModelInfo
from workbench.workspace import Workspace

LABELS, DICTIONARY, MODEL = "labels", "dictionary", "model"
NO_SCREEN = "none"
NOT_RULES = ("plots.toml", "topics.csv", ".DS_Store")


@dataclass(frozen=True)
class Plan:
    workspace: Workspace
    order: Order
    labels: Mapping[int, LabelledDocument]
    source: str | None
    """What reads the documents without labels, if anything does."""
    stamps: Stamps
    filters_labels: bool

    @property
    def name(self) -> str:
        screen = f" behind {self.order.screen.name}" if self.order.screen else ""
        return " and ".join(filter(None, [LABELS if self.labels else None, self.source])) + screen

    def stale_documents(self) -> Sequence[int]:
        rows = self.workspace.db.execute(
            """select key, outcome, tagger, rules, filter
            from corpus left join readings on document = key order by key"""
        )
        return array(
            "q", (key for key, outcome, *was in rows if outcome == "failed" or Stamps(*was) != self._stamps_of(key))
        )

    def pending(self, key: int) -> Pending:
        id, text, outcome, stored, *earlier = self.workspace.db.execute(
            """select id, text, outcome, spans, tagger, rules, filter
            from documents left join readings on document = key where key = ?""",
            (key,),
        ).fetchone()
        stamps, was = self._stamps_of(key), Stamps(*earlier)
        same_spans = was.tagger == stamps.tagger and outcome != "failed"
        spans = self.labels[key].spans if key in self.labels else None
        if spans is None and same_spans and stored is not None:
            spans = stored_spans(stored, self.workspace.guidelines.ontology)
        return Pending(
            key,
            Document(id, text),
            LABELS if key in self.labels else self.source,
            stamps,
            spans,
            screened=same_spans and outcome == "screened",
            was_kept=outcome != "filtered" if same_spans and was.rules == stamps.rules else None,
        )

    def _stamps_of(self, key: int) -> Stamps:
        if key not in self.labels:
            return self.stamps
        stamps = replace(self.stamps, tagger=_digest(repr(self.labels[key].spans)))
        return stamps if self.filters_labels else replace(stamps, filter="")


def plan_run(
    workspace: Workspace,
    progress: Progress,
    tagger: str | None,
    model: str | None,
    filter: str | None,
    screen: str | None,
) -> Plan:
    """Somebody has read a labelled abstract, so only a filter that was asked for by name may drop it."""
    for option, given in (("--model", model), ("--screen", screen not in (None, NO_SCREEN))):
        if given and tagger in (LABELS, DICTIONARY):
            raise UserError(f"{option} has no use with --tagger {tagger}. Leave one of them out.")
    chosen = chosen_model(workspace, model) if tagger in (None, MODEL) else None
    if tagger == MODEL and not chosen:
        raise UserError("There is no model yet. Run `workbench train`, or extract with --tagger dictionary.")
    order = Order(chosen, _screen(workspace, screen, chosen), open_filter(workspace, filter))
    labels, rules = _labels(workspace, tagger), _rules_stamp(workspace)
    source: str | None
    if chosen:
        screening = [_screen_stamp(workspace, order.screen, progress)] if order.screen else []
        source, tagging = chosen.name, _digest(_model_stamp(workspace, chosen, progress), *screening)
    else:
        source, tagging = (None, "") if tagger == LABELS else (DICTIONARY, rules)
    return Plan(workspace, order, labels, source, Stamps(tagging, rules, _digest(order.filter.stamp)), bool(filter))


def _screen(workspace: Workspace, name: str | None, reader: ModelInfo | None) -> ModelInfo | None:
    if name is None and reader:
        name = workspace.settings.extraction.screen
    if not name or name == NO_SCREEN:
        return None
    screen = named_model(workspace, name)
    if not screen.card.recipe or screen.card.recipe.has_transformer:
        raise UserError(f"{name} is too slow to be a screen. Name a `fast` model, such as `workbench distil` makes.")
    if not screening_labels(screen, workspace.guidelines.ontology):
        raise UserError(f"{name} labels no values or properties, so it cannot tell which abstracts hold records.")
    return None if screen == reader else screen


def _labels(workspace: Workspace, tagger: str | None) -> dict[int, LabelledDocument]:
    if tagger in (DICTIONARY, MODEL):
        return {}
    settled = settled_documents(workspace.db, workspace.guidelines.ontology)
    if tagger == LABELS and not settled:
        raise UserError("No document has labels yet. Run `workbench labels import`, or extract with another tagger.")
    # With a span in dispute, the value beside it would be linked to the wrong name, so a tagger reads those.
    return {key: found for key, found in settled.items() if tagger == LABELS or not found.disputed}


def _model_stamp(workspace: Workspace, model: ModelInfo, progress: Progress) -> str:
    """Optimises the model first, if it came when there was no text to check that on."""
    fast_form = Optimisation.of(model_folder(workspace, model.name)) or optimise_registered(workspace, model, progress)
    labels = present_names(model.card.labels, workspace.guidelines.ontology)
    return repr((model.name, fast_form and fast_form.precision, labels))


def _screen_stamp(workspace: Workspace, screen: ModelInfo, progress: Progress) -> str:
    wanted = screening_labels(screen, workspace.guidelines.ontology)
    return repr((_model_stamp(workspace, screen, progress), wanted, LEAST_CHANCE))


def _rules_stamp(workspace: Workspace) -> str:
    """Covers the team's tables and dictionaries, and the code that applies them."""
    folder = workspace.guidelines.folder
    paths = (path for path in folder.rglob("*") if path.is_file())
    tables = [path for path in paths if path.suffix != ".md" and path.name not in NOT_RULES]
    return _digest(_files_stamp(folder, tables), code_stamp("extraction", "annotation", "guidelines"))


def code_stamp(*packages: str) -> str:
    # Not asked for by name: inside a workspace, Python may take its `guidelines` folder for the package.
    home = Path(__file__).parents[2]
    return _files_stamp(home, (path for name in packages for path in (home / name).rglob("*.py")))


def _files_stamp(home: Path, paths: Iterable[Path]) -> str:
    hashes = (path.relative_to(home).as_posix() + hashlib.sha256(path.read_bytes()).hexdigest() for path in paths)
    return _digest(*sorted(hashes))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
