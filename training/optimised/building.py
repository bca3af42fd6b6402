"""Optimising a model, and letting the result be used only if it tags as the original does."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.documents import Document, LabelledDocument, Span
from annotation.tagger import Tagger
from training.design import DESIGN_FILE
from training.encoders import first_line
from training.loading import load_tagger
from training.optimised.graphs import quantise, trace_checkpoint, trace_networks
from training.optimised.report import OPTIMISED_FOLDER, REPORT_FILE, Optimisation, Precision, Trial
from training.optimised.runtime import TEXT_GRAPH, open_graphs
from training.relabelling import relabel
from training.scoring import score

MOST_F1_LOST = 0.5
LEAST_AGREEMENT = 95.0
FEWEST_SPANS_FOR_INT8 = 100
JOINED_DOCUMENTS = 6


@dataclass(frozen=True)
class _Check:
    validation: Sequence[LabelledDocument]
    labels: Mapping[str, str]
    documents: Sequence[Document]
    """The validation documents first."""
    expected: Sequence[list[Span]]

    def f1(self, found: Sequence[list[Span]]) -> float | None:
        named = [relabel(spans, self.labels) for spans in found[: len(self.validation)]]
        return score(self.validation, named).f1 if self.validation else None

    def trial(self, precision: Precision, tagger: Tagger) -> Trial:
        found = tagger.tag(self.documents)
        truth = [
            LabelledDocument(document.id, document.text, tuple(spans))
            for document, spans in zip(self.documents, self.expected, strict=True)
        ]
        agreement = 100.0 if found == self.expected else score(truth, found).f1
        f1 = self.f1(found)
        lost = (self.f1(self.expected) or 0) - (f1 or 0)
        passed = agreement >= LEAST_AGREEMENT and lost <= MOST_F1_LOST
        return Trial(precision=precision, agreement=agreement, f1=f1, passed=passed)


def optimise(
    folder: Path, validation: Sequence[LabelledDocument], others: Sequence[Document], labels: Mapping[str, str]
) -> Optimisation:
    """Leave the fastest graphs that pass in the model's folder. `labels` maps the model's onto the documents'."""
    original, trace = _original(folder)
    documents = [*validation, *others]
    # One long text, since windows take paths through a graph that an abstract does not.
    documents.append(Document("", " ".join(document.text for document in documents[:JOINED_DOCUMENTS])))
    check = _Check(validation, labels, documents, original.tag(documents))
    report = Optimisation(documents=len(documents) - 1, float_f1=check.f1(check.expected))
    with TemporaryDirectory(dir=folder, prefix=".optimising-") as scratch:
        whole, small, neither = (Path(scratch, name) for name in ("float32", "int8", "neither"))
        whole.mkdir()
        neither.mkdir()
        try:
            trace(whole)
            if sum(map(len, check.expected)) >= FEWEST_SPANS_FOR_INT8:
                shutil.copytree(whole, small, ignore=shutil.ignore_patterns(TEXT_GRAPH))
                quantise(whole / TEXT_GRAPH, small / TEXT_GRAPH)
                report.trials.append(check.trial("int8", open_graphs(folder, small, "")))
            if not report.precision:
                report.trials.append(check.trial("float32", open_graphs(folder, whole, "")))
        except OSError:
            raise
        except Exception as error:  # any encoder may come, and torch and ONNX Runtime share no kind of error
            report.error = first_line(error)
        chosen = Path(scratch, report.precision) if report.precision else neither
        (chosen / REPORT_FILE).write_text(report.model_dump_json(indent=2), "utf-8")
        shutil.rmtree(folder / OPTIMISED_FOLDER, ignore_errors=True)
        chosen.rename(folder / OPTIMISED_FOLDER)
    return report


def _original(folder: Path) -> tuple[Tagger, Callable[[Path], None]]:
    if (folder / DESIGN_FILE).is_file():
        tagger = load_tagger(folder, "")
        return tagger, partial(trace_networks, tagger)
    from training.adoption import Checkpoint

    checkpoint = Checkpoint(str(folder))
    classifier = checkpoint.calibrated(folder, "")
    return classifier, partial(trace_checkpoint, checkpoint.model, classifier)
