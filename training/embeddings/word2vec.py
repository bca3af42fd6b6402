"""Skip-gram with the settings of Weston et al. (2019)."""

from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from safetensors.numpy import load_file, save_file

from annotation.progress import Progress
from training.embeddings.corpus import Vocabulary, sentence_batches
from training.embeddings.vectors import Origin, Vectors, unit_length

SETTINGS = {"sg": 1, "vector_size": 200, "window": 8, "negative": 15, "sample": 1e-4}
FIRST_RATE, LAST_RATE = 0.01, 0.0001


def train_vectors(
    corpus: Path, vocabulary: Vocabulary, checkpoint: Path, epochs: int, workers: int, progress: Progress
) -> Vectors:
    """Saves to `checkpoint` after each epoch, and carries on from it if it exists."""
    model = Word2Vec(**SETTINGS, min_count=1, workers=workers)
    model.build_vocab_from_freq(vocabulary.counts)
    finished = 0
    if checkpoint.exists():
        saved = load_file(checkpoint)
        model.wv.vectors[:], model.syn1neg[:], finished = saved["inner"], saved["outer"], int(saved["epochs"][0])
        progress.note(f"Carrying on after epoch {finished} of {epochs}.")

    def rate(sentences: int) -> float:
        return FIRST_RATE + (LAST_RATE - FIRST_RATE) * sentences / (epochs * vocabulary.sentences)

    progress.stage("Training word vectors", (epochs - finished) * vocabulary.sentences)
    for epoch in range(finished, epochs):
        model.random.seed(epoch)
        seen = epoch * vocabulary.sentences
        # gensim reads its input in a thread of its own, where a cancellation would be lost, so it gets batches.
        for batch in sentence_batches(corpus, progress):
            first, seen = seen, seen + len(batch)
            model.train(batch, total_examples=len(batch), epochs=1, start_alpha=rate(first), end_alpha=rate(seen))
            model.lifecycle_events.clear()
        draft = checkpoint.with_suffix(".draft")
        save_file({"inner": model.wv.vectors, "outer": model.syn1neg, "epochs": np.array([epoch + 1])}, draft)
        draft.replace(checkpoint)
    terms = model.wv.index_to_key
    counts = np.array([vocabulary.counts[term] for term in terms], np.int64)
    origin = Origin(vocabulary.abstracts, int(counts.sum()), len(terms), epochs)
    return Vectors(terms, counts, unit_length(model.wv.vectors), vocabulary.formulae, origin)
