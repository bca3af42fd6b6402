"""The relevance classifier's accuracy and speed, alone and in a large corpus: python -m benchmarks.relevance DATA"""

import argparse
import csv
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from annotation.progress import SILENT
from training.relevance import Accuracy
from workbench.records.filters import CLASSIFIER, open_filter
from workbench.relevance.learning import evaluate, learn
from workbench.relevance.mark_files import import_marks
from workbench.relevance.questions import questions
from workbench.store.relevance import verdicts
from workbench.workspace import Workspace


@contextmanager
def timed(what: str) -> Iterator[None]:
    started = time.process_time()
    yield
    print(f"{what}: {time.process_time() - started:.3f} CPU seconds")


def baseline(folder: Path) -> Accuracy:
    def read(name: str) -> tuple[list[str], list[bool]]:
        with (folder / name).open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        return [row["Abstract"] for row in rows], [row["Label"] == "1" for row in rows]

    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=30, class_weight="balanced"))
    texts, relevant = read("dev.csv")
    return Accuracy.of(relevant, model.fit(*read("train.csv")).predict(texts))


def grow(workspace: Workspace, size: int) -> None:
    """With copies of the marked abstracts, put straight into the database."""
    workspace.db.execute(
        """with recursive copies (number) as (select 1 union all select number + 1 from copies where number < ?1)
        insert into documents (id, text, source, imported_at)
        select 'copy-' || number, text || ' Copy ' || number, source, imported_at
        from copies join documents on key = 1 + number % ?2""",
        (size, workspace.db["documents"].count),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=int, default=650_000)
    arguments = parser.parse_args()
    folder = arguments.data / "relevance"
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace.create(Path(scratch, "workspace"), encoder="fast")
        import_marks(workspace, [folder / "train.csv"])
        print(learn(workspace, SILENT).summary)
        print(f"Dev (target F1 92). {evaluate(workspace, folder / 'dev.csv').summary}")
        print(f"TF-IDF with logistic regression, on all of dev: F1 {baseline(folder).f1:.1f}")
        chosen, texts = open_filter(workspace, CLASSIFIER), [found.text for found in verdicts(workspace.db)] * 10
        started = time.process_time()
        chosen.keeps(texts)
        print(f"{len(texts) / (time.process_time() - started):,.0f} abstracts a CPU second (target 2,000)")

        grow(workspace, arguments.size)
        with timed(f"Learning and finding doubts among {arguments.size:,} abstracts"):
            learn(workspace, SILENT)
        with timed("The next question"):
            next(questions(workspace))
        with timed("Looking for words that no abstract has"):
            next(questions(workspace, containing="unobtainium"), None)
        workspace.close()


if __name__ == "__main__":
    main()
