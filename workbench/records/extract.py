"""Extracting the corpus. A run repeats only what has changed, and one that was killed carries on where it was."""

from collections.abc import Generator, Sequence
from contextlib import closing
from math import ceil

from annotation.formulae import require_pymatgen
from annotation.progress import Progress
from guidelines.errors import UserError
from guidelines.extras import require
from training.opening import runs_on_gpu
from workbench.curation.applying import apply_decisions
from workbench.curation.doubts import find_doubts
from workbench.jobs.lock import heavy_work
from workbench.records.changes import log_changes
from workbench.records.planning import Plan, plan_run
from workbench.records.reading import Reader
from workbench.records.usual_units import convert_to_usual_units
from workbench.records.workers import read_in_processes, usual_workers
from workbench.store import extractions as store
from workbench.store.database import transaction
from workbench.store.records import count_records
from workbench.synonyms.applying import apply_groups
from workbench.workspace import Workspace

BATCH = 256
TRANSFORMER_BATCH = 16
"""On a CPU, a few seconds of work: what a crash loses, and how long a cancelled run takes to stop."""
BATCHES_WORTH_A_WORKER = 2
FAILURES_NAMED = 10


def extract_records(
    workspace: Workspace,
    progress: Progress,
    tagger: str | None = None,
    model: str | None = None,
    filter: str | None = None,
    screen: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> store.Run:
    db = workspace.db
    if scheduler and workers:
        raise UserError("--workers has no use with --scheduler, since the cluster has its own. Leave one of them out.")
    if scheduler:
        require("distributed", "Extraction on a cluster")
    if workspace.guidelines.ontology.formula_labels:
        require_pymatgen()
    with heavy_work(workspace, "extraction"):
        plan = plan_run(workspace, progress, tagger, model, filter, screen)
        stale = plan.stale_documents()
        run = store.begin_run(db, plan.name, plan.order.filter.name)
        progress.stage(f"Extracting with {plan.name}", len(stale))
        redone = 0
        with closing(_read(plan, stale, workers, scheduler, progress)) as results:
            for readings in results:
                with transaction(db):
                    store.save_readings(db, run, readings)
                redone += sum(reading.outcome is not None for reading in readings)
                progress.advance(len(readings))
        progress.stage("Publishing the records")
        _publish(workspace, run, redone)
        find_doubts(workspace, progress)
        for id, error in store.failures(db, FAILURES_NAMED):
            progress.note(f"Skipped {id}: {error}")
        finished = store.finished_runs(db)[0]
        if finished.failed > FAILURES_NAMED:
            progress.note(f"`workbench runs failures` lists all {finished.failed:,} abstracts that were skipped.")
        return finished


def _read(
    plan: Plan, keys: Sequence[int], workers: int | None, scheduler: str | None, progress: Progress
) -> Generator[list[store.Reading], None, None]:
    if not keys:
        return
    root, order = plan.workspace.root, plan.order
    recipe = order.model.card.recipe if order.model else None
    large = order.model is not None and (recipe is None or recipe.has_transformer)
    on_gpu = large and not scheduler and runs_on_gpu(recipe)
    size = TRANSFORMER_BATCH * (4 if order.screen or scheduler else 1) if large and not on_gpu else BATCH
    batches = ([plan.pending(key) for key in keys[first : first + size]] for first in range(0, len(keys), size))
    worth = ceil(len(keys) / size / BATCHES_WORTH_A_WORKER)
    workers = workers or (1 if on_gpu else min(usual_workers(root, order), worth))
    if scheduler:
        from workbench.records.cluster import read_on_cluster

        yield from read_on_cluster(scheduler, root, order, batches, progress)
    elif workers > 1:
        yield from read_in_processes(plan.workspace, order, batches, workers)
    else:
        yield from map(Reader(root, order, threads=1).read, batches)


def _publish(workspace: Workspace, run: int, redone: int) -> None:
    """Readers see all of a run from one moment to the next."""
    db = workspace.db
    with transaction(db):
        store.drop_replaced_variants(db, run)
        apply_decisions(workspace, run)
        apply_groups(workspace, run)
        convert_to_usual_units(workspace, run)
        changes = log_changes(db, run)
        store.finish_run(db, run)
        outcomes = store.outcomes(db)
        totals = {"records": count_records(db), "documents": outcomes.total(), "unchanged": outcomes.total() - redone}
        store.save_counts(db, run, {**totals, **outcomes, **changes})
