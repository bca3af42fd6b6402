"""Choosing the abstracts of a round."""

import time
from collections.abc import Iterable, Iterator
from itertools import compress, islice

import numpy as np

from annotation.preannotation import DictionaryTagger
from annotation.progress import Progress
from guidelines.errors import UserError
from training.selection.names import RANDOM, known_strategy
from training.selection.ranking import Ranking
from training.selection.repeats import Repeats
from training.selection.strategies import BY_LOT, Choice
from training.splitting import DEV, EARLY_DEV_SHARE, TRAIN
from workbench.models.current import load_model
from workbench.records.filters import Filter, open_filter
from workbench.selection.aiming import Sights
from workbench.selection.aims import NO_AIM, Aim
from workbench.selection.unlabelled import Abstract, free_keys, shuffled, taken_texts
from workbench.store.labels import annotated_documents
from workbench.store.picks import Pick
from workbench.store.splits import stored_splits
from workbench.workspace import Workspace

POOL = 6000
NEIGHBOURS = 16
GATHERING_SECONDS = 20
ALL_SECONDS = 40
"""Both are counted from the start. A round that is not full by then takes longer."""
SEARCHING_CPU_SECONDS = 35
"""For a rare aim. Not by the clock, or a busy computer would find less."""


class NothingLeft(UserError):
    """The corpus has no abstract that any round could pick."""


def select(
    workspace: Workspace,
    progress: Progress,
    size: int,
    strategy: str | None = None,
    aim: Aim = NO_AIM,
    seed: int | None = None,
) -> list[Pick]:
    """At least one pick, and in an order that does not tell the random ones from the others. Nothing is stored."""
    started = time.monotonic()
    strategy = known_strategy(strategy or workspace.settings.rounds.strategy)
    if size < 1:
        raise UserError("A round needs at least one abstract.")
    db, random = workspace.db, np.random.default_rng(seed)
    sights, relevance = Sights(aim, workspace.guidelines), open_filter(workspace)
    by_lot = size if strategy == RANDOM and not aim else round(size * _random_share(workspace))
    if aim and by_lot == size:
        raise UserError("The whole round would be random, so it cannot be aimed. Lower rounds.random_share.")
    if not len(keys := free_keys(db)):
        raise NothingLeft("No unlabelled abstract is left. Add more with `workbench import FILE`.")

    progress.stage("Drawing the random share")
    repeats = Repeats(taken_texts(db))
    # Drawn first and with no aim, so that it is a fair sample of what extraction reads.
    lots = (found for batch in shuffled(db, keys, random) for found in _relevant(batch, relevance))
    drawn = [
        found.key for found in islice((found for found in lots if repeats.admit(found.text)), min(by_lot, len(keys)))
    ]
    picks = [Pick(key, BY_LOT, random=True) for key in drawn]

    if len(drawn) == by_lot < size:
        batches = (
            _relevant([found for found in batch if sights.glimpses(found.title, found.text)], relevance)
            for batch in shuffled(db, keys, random, NEIGHBOURS)
        )
        ranking, fitting = _ranking(workspace, strategy, sights), 0
        for text, choice in _ranked(batches, ranking, size, bool(aim), started, progress):
            if is_new := repeats.admit(text):
                reason = f"Fits {aim}. {choice.reason}" if aim else choice.reason
                picks.append(Pick(choice.candidate.key, reason, random=False))
            fitting += is_new or choice.candidate.key in drawn
            if len(picks) == size:
                break
        if aim and not fitting:
            advice = "Aim at a search for words that go with the label." if sights.label else "Widen the aim."
            raise UserError(f"No unlabelled abstract was found that fits {aim}{_and_passes(relevance)}. {advice}")

    if not picks:
        raise NothingLeft(
            f"No unlabelled abstract is left that is no near-duplicate of a labelled one{_and_passes(relevance)}. "
            "Add more with `workbench import FILE`, or change the setting extraction.filter."
        )
    if len(picks) < size:
        short = f"Few abstracts fit {aim}" if aim else "Few unlabelled abstracts are left"
        progress.note(f"{short} that are relevant and no repeats. Only {len(picks):,} were chosen, not {size:,}.")
    return [picks[position] for position in random.permutation(len(picks))]


def _random_share(workspace: Workspace) -> float:
    """Only random picks may validate a model, so a workspace that has none to do it needs some, whatever is set."""
    share = workspace.settings.rounds.random_share
    return share if DEV in stored_splits(workspace.db).values() else max(share, EARLY_DEV_SHARE)


def _relevant(batch: list[Abstract], relevance: Filter) -> list[Abstract]:
    return list(compress(batch, relevance.keeps([found.text for found in batch]))) if batch else []


def _and_passes(relevance: Filter) -> str:
    return f" and passes the relevance filter “{relevance.name}”"


def _ranking(workspace: Workspace, strategy: str, sights: Sights) -> Ranking:
    sides = stored_splits(workspace.db)
    # What validation and test documents hold must not steer what a model is taught.
    labelled = [
        found.settled
        for found in annotated_documents(workspace.db, workspace.guidelines.ontology)
        if sides.get(found.key, TRAIN) == TRAIN
    ]
    model = load_model(workspace) if strategy != RANDOM or sights.label else None
    return Ranking(strategy, DictionaryTagger(workspace.guidelines), model, labelled, sights.fits, sights.label)


def _ranked(
    batches: Iterable[list[Abstract]], ranking: Ranking, size: int, is_aimed: bool, started: float, progress: Progress
) -> Iterator[tuple[str, Choice]]:
    """One pool after another, each with the best first, for as long as more are asked for."""
    pool: dict[int, str] = {}
    has_any, last_moment = False, time.thread_time() + SEARCHING_CPU_SECONDS
    progress.stage("Gathering abstracts to choose from")
    for batch in batches:
        pool.update((found.key, found.text) for found in batch)
        progress.advance(len(batch))
        seconds = time.monotonic() - started
        has_any = has_any or bool(pool)
        if is_aimed and has_any and time.thread_time() > last_moment:
            progress.note("There was no time to look through the whole corpus, so more abstracts may fit.")
            break
        if len(pool) >= (max(POOL, 2 * size) if seconds < GATHERING_SECONDS else 2 * size):
            yield from _best_of(pool, ranking, started, progress)
            pool = {}
    yield from _best_of(pool, ranking, started, progress)


def _best_of(
    pool: dict[int, str], ranking: Ranking, started: float, progress: Progress
) -> Iterator[tuple[str, Choice]]:
    for choice in ranking.ranked(pool, progress, started + ALL_SECONDS) if pool else ():
        yield pool[choice.candidate.key], choice
