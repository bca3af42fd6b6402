import json
import random

import pytest

from annotation.progress import Progress
from workbench.embeddings.stored import stored_vectors, vectors_file
from workbench.embeddings.train import train_embeddings

TOPICS = {
    ("NiFe", "Fe50Ni50", "permalloy"): "soft magnet coercivity domain wall spin torque moment hysteresis field",
    ("TiO2", "titania", "anatase"): "oxide catalyst light dye water splitting surface ultraviolet pigment white",
}


@pytest.fixture
def corpus(cli, jsonl):
    chance, rows = random.Random(0), []
    filler = ["".join(chance.choices("abcdefghilmnoprstu", k=7)) for _ in range(60)]
    for number in range(300):
        names, words = list(TOPICS.items())[number % 2]
        sentences = [
            f"The {chance.choice(names)} is in the {' '.join(chance.sample(words.split(), 6))}." for _ in range(6)
        ]
        rare = f"We see the {' and '.join(chance.sample(filler, 3))} with {'Raman scattering' * (number % 8 == 0)}."
        rows.append({"text": " ".join([*sentences, rare, "It has BaTiO_{3} and xenoliths." * (number == 0)])})
    cli("import", jsonl("corpus.jsonl", rows))


class Interrupted(Progress):
    """Stops the work part of the way through training."""

    def __init__(self, share=None):
        self.share, self.left, self.notes = share, None, []

    def stage(self, name, total=None):
        self.left = self.share * total if self.share and name == "Training word vectors" else None

    def advance(self, steps=1):
        if self.left is not None:
            self.left -= steps
            if self.left < 0:
                raise KeyboardInterrupt

    def note(self, message):
        self.notes.append(message)


def test_vectors_are_learned_across_an_interruption_and_shown(workspace, corpus, cli, site):
    with pytest.raises(KeyboardInterrupt):
        train_embeddings(workspace, Interrupted(0.51), epochs=60, workers=1)
    assert "embeddings train" in cli("embeddings", "similar", "titania", fails=True).output
    train_embeddings(workspace, progress := Interrupted(), epochs=60, workers=1)
    assert progress.notes == ["Carrying on after epoch 30 of 60."]
    terms = stored_vectors(workspace).rows
    assert {"BaTiO3", "raman_scattering"} <= terms.keys() and not {"xenoliths", "Fe50Ni50"} & terms.keys()

    near = json.loads(cli("embeddings", "similar", "O2Ti", "--top", 1000, "--json").stdout)
    order = [one["term"] for one in near]
    assert order.index("titania") < order.index("permalloy") and "BaTiO_{3}" in order
    assert "Try titania" in cli("embeddings", "similar", "titanai", fails=True).output
    assert "anatase" in site.get("/synonyms/similar?term=titania").text

    vectors_file(workspace).write_bytes(b"not vectors")
    page = site.get("/synonyms/similar").text
    assert "is damaged" in page and "Train word vectors" in page


def test_an_empty_corpus_is_refused(cli):
    assert "workbench import" in cli("embeddings", "train", fails=True).output


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setattr("guidelines.extras.find_spec", lambda library: None)
    assert 'pip install "materials-workbench[inorganic]"' in cli("embeddings", "train", fails=True).output
