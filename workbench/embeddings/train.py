"""Training word vectors on the corpus. An interrupted run carries on from its last whole epoch."""

import os
import shutil
from collections.abc import Iterator

from sqlite_utils import Database

from annotation.formulae import require_pymatgen
from annotation.progress import Progress
from guidelines.errors import UserError
from guidelines.extras import require
from workbench.embeddings import EPOCHS
from workbench.embeddings.stored import vectors_file
from workbench.files import write_atomically
from workbench.jobs.lock import heavy_work
from workbench.workspace import Workspace

FEWEST_TERMS = 20
TEXTS_AT_ONCE = 1000


def train_embeddings(workspace: Workspace, progress: Progress, epochs: int = EPOCHS, workers: int | None = None) -> str:
    require("gensim", "Training word vectors")
    require_pymatgen()
    from training.embeddings.corpus import Vocabulary, write_corpus
    from training.embeddings.word2vec import train_vectors

    with heavy_work(workspace, "training word vectors"):
        abstracts, last = workspace.db.execute("select count(*), coalesce(max(key), 0) from corpus").fetchone()
        unfinished = workspace.runtime / "embeddings"
        folder = unfinished / f"{abstracts}-{last}-{epochs}"
        corpus, counted, draft = folder / "corpus.txt", folder / "vocabulary.json", folder / "vectors"
        if not counted.exists():
            shutil.rmtree(unfinished, ignore_errors=True)
            folder.mkdir(parents=True)
            written = write_corpus(_texts(workspace.db, last), abstracts, corpus, progress)
            write_atomically(counted, written.model_dump_json())
        vocabulary = Vocabulary.model_validate_json(counted.read_bytes())
        if len(vocabulary.counts) < FEWEST_TERMS:
            raise UserError(
                f"Too few words recur in these {abstracts:,} abstracts to train word vectors, which take "
                "some thousands of abstracts to be of use. Add more with `workbench import`."
            )
        workers = workers or os.cpu_count() or 1
        vectors = train_vectors(corpus, vocabulary, folder / "checkpoint", epochs, workers, progress)
        vectors.save(draft)
        vectors_file(workspace).parent.mkdir(exist_ok=True)
        draft.replace(vectors_file(workspace))
        shutil.rmtree(unfinished)
    return (
        f"Trained vectors for {len(vectors.terms):,} terms, {len(vectors.formulae):,} of them formulae, "
        f"on {abstracts:,} abstracts. The next search for synonyms uses them."
    )


def _texts(db: Database, last: int) -> Iterator[str]:
    """In short reads, since one long one would stop the database from tidying its log."""
    for first in range(0, last, TEXTS_AT_ONCE):
        keys = (first + 1, min(first + TEXTS_AT_ONCE, last))
        yield from [text for (text,) in db.execute("select text from corpus where key between ? and ?", keys)]
