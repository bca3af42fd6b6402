"""Teaching the classifier from the marks, and measuring it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotation.progress import Progress
from guidelines.errors import UserError
from training.relevance import THRESHOLD, Accuracy, train_classifier
from workbench.corpus.importing import prepare
from workbench.relevance.filtering import stored_classifier
from workbench.relevance.mark_files import read_marks
from workbench.relevance.questions import SAMPLE
from workbench.relevance.status import FEWEST_MARKS, Status, relevance_status
from workbench.store import relevance as store
from workbench.store.database import now
from workbench.store.documents import find_paper
from workbench.workspace import Workspace

DOUBTS_KEPT = 1000
RANDOM_EVERY = 5
"""Some questions are drawn at random, or the classifier would never hear of what it is wrongly sure about."""
BATCH = 1000


@dataclass(frozen=True)
class Evaluation:
    precision: float
    recall: float
    f1: float
    abstracts: int
    left_out: int
    """Rows with no usable text, and abstracts that are marked in the workspace, which the classifier may know."""

    @property
    def summary(self) -> str:
        return (
            f"On {self.abstracts:,} abstracts: precision {self.precision:.1f}, recall {self.recall:.1f}, "
            f"F1 {self.f1:.1f}."
            + (
                f" Left out {self.left_out:,} that are marked in the workspace or have no text."
                if self.left_out
                else ""
            )
        )


def learn(workspace: Workspace, progress: Progress) -> Status:
    db = workspace.db
    last_mark = store.last_mark(db)
    marked = sorted(found for found in store.verdicts(db) if found.relevant is not None)
    answers = [bool(found.relevant) for found in marked]
    relevant, irrelevant = answers.count(True), answers.count(False)
    if min(relevant, irrelevant) < FEWEST_MARKS:
        raise UserError(
            f"The classifier needs {FEWEST_MARKS} abstracts of each kind, and {relevant:,} are marked relevant and "
            f"{irrelevant:,} not. Mark more on the Relevance page, or with `workbench relevance import`."
        )
    progress.stage(f"Learning from {len(marked):,} marks")
    classifier, accuracy = train_classifier([found.text for found in marked], answers)
    sample = list(store.unmarked_sample(db, SAMPLE))
    progress.stage("Looking for doubtful abstracts", len(sample))
    chances: list[float] = []
    for first in range(0, len(sample), BATCH):
        batch = sample[first : first + BATCH]
        chances.extend(classifier.chances([found.text for found in batch]))
        progress.advance(len(batch))
    kept = 100 * float(np.mean(np.array(chances) >= THRESHOLD)) if sample else None
    learned = store.Learned(now(), last_mark, relevant, irrelevant, **vars(accuracy), kept=kept)
    store.save_classifier(db, learned, classifier.to_json(), _questions([found.key for found in sample], chances))
    return relevance_status(workspace)


def _questions(keys: Sequence[int], chances: Sequence[float]) -> list[int]:
    """`keys` come in random order."""
    doubtful = [key for _, key in sorted(zip((abs(chance - THRESHOLD) for chance in chances), keys, strict=True))]
    by_doubt, by_lot = iter(doubtful), iter(keys)
    asked: dict[int, None] = {}
    while len(asked) < min(DOUBTS_KEPT, len(keys)):
        asked[next(key for key in (by_doubt if (len(asked) + 1) % RANDOM_EVERY else by_lot) if key not in asked)] = None
    return list(asked)


def evaluate(workspace: Workspace, path: Path, text_column: str | None = None) -> Evaluation:
    """Scores the classifier alone on a file of marked abstracts, and stores nothing."""
    classifier, _ = stored_classifier(workspace)
    known = {found.key for found in store.verdicts(workspace.db)}
    rows = read_marks(path, text_column)
    unseen = [
        (paper.text, relevant)
        for entry, relevant in rows
        if (paper := prepare(entry, path.name).paper) and find_paper(workspace.db, paper) not in known
    ]
    if not unseen:
        raise UserError(f"{path.name} has no marked abstract that is new to the classifier. Name a file that has.")
    texts, answers = zip(*unseen, strict=True)
    accuracy = Accuracy.of(answers, classifier.keeps(texts))
    return Evaluation(**vars(accuracy), abstracts=len(unseen), left_out=len(rows) - len(unseen))
