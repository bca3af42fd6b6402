"""From a batch of documents to their records. Touches no database, so it can run anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path

from annotation.documents import Document, Span
from annotation.preannotation import DictionaryTagger
from annotation.tagger import Tagger
from extraction.extractor import Extractor
from guidelines.errors import UserError
from guidelines.loader import Guidelines
from guidelines.ontology import Ontology, Role
from training.lattice_tagger import LatticeTagger
from training.relabelling import Relabelled
from training.screening import Screen
from workbench.models.current import MODELS_FOLDER, open_model, present_names
from workbench.records.filters import Filter
from workbench.store.extractions import Outcome, Reading, Stamps
from workbench.store.labels import dump_spans
from workbench.store.models import ModelInfo
from workbench.store.records import record_row
from workbench.workspace import GUIDELINES_FOLDER

PLAIN_ABSTRACT = Document("", "Films of polystyrene (PS) had a density of 1.05 g/cm3 at 25 °C.")


@dataclass(frozen=True)
class Order:
    """What every worker of a run is told once."""

    model: ModelInfo | None
    """None for the dictionaries."""
    screen: ModelInfo | None
    filter: Filter

    @property
    def folders(self) -> list[Path]:
        """Those of the workspace that a worker reads."""
        models = (Path(MODELS_FOLDER, model.name) for model in (self.model, self.screen) if model)
        return [Path(GUIDELINES_FOLDER), *models]


@dataclass(frozen=True)
class Pending:
    key: int
    document: Document
    source: str | None
    """What its records name as their origin. None when only labels are wanted and it has none."""
    stamps: Stamps
    """With no stamp for the filter, it is exempt from it."""
    spans: Sequence[Span] | None
    """Known already, from labels or from an earlier run."""
    screened: bool = False
    """This screen has dropped it before."""
    was_kept: bool | None = None
    """The last filter's answer, where nothing but the filter has changed since."""


def screening_labels(screen: ModelInfo, ontology: Ontology) -> list[str]:
    """Its own names for values or, where the ontology labels none, for properties."""
    role = Role.VALUE if ontology.label_for(Role.VALUE) else Role.PROPERTY
    return [own for own, label in present_names(screen.card.labels, ontology).items() if ontology.roles[label] is role]


class Reader:
    def __init__(self, root: Path, order: Order, threads: int) -> None:
        """`root` holds the order's folders."""
        self._root, self._order, self._threads = root, order, threads
        self._guidelines = Guidelines(root / GUIDELINES_FOLDER)

    @cached_property
    def _tagger(self) -> Tagger:
        return self._open(self._order.model) if self._order.model else DictionaryTagger(self._guidelines)

    @cached_property
    def _screen(self) -> Screen | None:
        if not (model := self._order.screen):
            return None
        tagger = self._open(model).inner
        assert isinstance(tagger, LatticeTagger)
        return Screen(tagger, screening_labels(model, self._guidelines.ontology))

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor(self._guidelines)

    def _open(self, model: ModelInfo) -> Relabelled:
        folder = self._root / MODELS_FOLDER / model.name
        return open_model(folder, model.name, model.card, self._guidelines.ontology, self._threads)

    def read(self, batch: Sequence[Pending]) -> list[Reading]:
        """A document that raises an error is marked as failed, and does not take its batch with it."""
        try:
            return self._read(batch)
        except (UserError, OSError):
            raise
        except Exception as error:
            if len(batch) == 1:
                self._stop_if_common(tagging=batch[0].spans is None)
                return [Reading(batch[0].key, batch[0].stamps, "failed", _in_words(error))]
        return [reading for found in batch for reading in self.read([found])]

    def _stop_if_common(self, tagging: bool) -> None:
        """Where the fault is not the document's, going on would publish a run that has lost its records."""
        text = PLAIN_ABSTRACT.text
        try:
            self._order.filter.keeps([text])
            if tagging and self._screen:
                self._screen.passes([PLAIN_ABSTRACT])
            spans = self._tagger.tag([PLAIN_ABSTRACT])[0] if tagging else []
            self._extractor.extract(text, spans)
            self._extractor.entities(text, spans)
        except (UserError, OSError):
            raise
        except Exception as error:
            raise UserError(
                f"Extraction stopped, since it cannot read even a plain abstract: {_in_words(error)}. "
                "The last run's records are kept. `workbench doctor` may find the cause."
            ) from error

    def _read(self, batch: Sequence[Pending]) -> list[Reading]:
        answers = self._order.filter.keeps([found.document.text for found in batch])
        outcomes = {found.key: _outcome(found, kept) for found, kept in zip(batch, answers, strict=True)}
        untagged = [found for found in batch if outcomes[found.key] == "read" and found.spans is None]
        if untagged and self._screen:
            passing = self._screen.passes([found.document for found in untagged])
            outcomes |= {found.key: "screened" for found, passes in zip(untagged, passing, strict=True) if not passes}
            untagged = list(compress(untagged, passing))
        spans = self._tagger.tag([found.document for found in untagged]) if untagged else []
        tagged = {found.key: theirs for found, theirs in zip(untagged, spans, strict=True)}
        return [self._reading(found, outcomes[found.key], tagged.get(found.key, found.spans)) for found in batch]

    def _reading(self, found: Pending, outcome: Outcome | None, spans: Sequence[Span] | None) -> Reading:
        if spans is None or outcome is None or found.source is None:
            return Reading(found.key, found.stamps, outcome)
        if outcome != "read":
            return Reading(found.key, found.stamps, outcome, spans=dump_spans(spans))
        text = found.document.text
        rows = [record_row(record, found.source) for record in self._extractor.extract(text, spans)]
        entities = self._extractor.entities(text, spans)
        return Reading(found.key, found.stamps, outcome, None, dump_spans(spans), rows, entities)


def _in_words(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _outcome(found: Pending, kept: bool) -> Outcome | None:
    """As far as it is known before tagging."""
    if found.source is None:
        return "unlabelled"
    kept = kept or not found.stamps.filter
    if kept == found.was_kept:
        return None
    return "filtered" if not kept else "screened" if found.screened else "read"
