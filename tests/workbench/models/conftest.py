import random
import shutil
import string

import pytest

from annotation.documents import Annotation, Span
from annotation.progress import SILENT
from workbench.models.train import train_model
from workbench.store.database import transaction
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, save_annotation
from workbench.store.splits import set_split
from workbench.workspace import Workspace

POLYMERS = ["polystyrene", "PMMA", "polyethylene", "chitosan", "PLA", "polypropylene"]
FILLER = ["films", "were", "cast", "dried", "pressed", "cooled", "then", "slowly", "tested", "in", "air", "twice"]


def made_up_row(number):
    chance = random.Random(number)
    polymer, value = chance.choice(POLYMERS), f"{chance.randint(10, 300)} MPa"
    before, after = (" ".join(chance.choices(FILLER, k=8)) for _ in range(2))
    text = f"{before} {polymer} has a strength of {value} {after}"
    marked = {"POLYMER": polymer, "PROPERTY_NAME": "strength", "PROPERTY_VALUE": value}
    spans = [
        {"start": text.index(part), "end": text.index(part) + len(part), "label": label}
        for label, part in marked.items()
    ]
    return {"id": f"d{number}", "text": text, "spans": spans}


def store_rows(workspace, rows, split=None):
    with transaction(workspace.db):
        for row in rows:
            key = add_labelled_text(workspace.db, row["text"], id=row["id"], source="test")
            annotation = Annotation("annotator-a", tuple(Span(**span) for span in row["spans"]))
            save_annotation(workspace.db, key, annotation, Origin("test", workspace.guidelines.version))
            if split:
                set_split(workspace.db, key, split)


@pytest.fixture
def rows():
    return lambda *bounds: [made_up_row(number) for number in range(*bounds)]


@pytest.fixture
def label(workspace):
    return lambda rows, split=None: store_rows(workspace, rows, split)


@pytest.fixture(scope="session")
def trained_once(tmp_path_factory):
    """Documents 0 to 23 are for training, 24 to 31 for validation and 32 to 34 for test."""
    workspace = Workspace.create(tmp_path_factory.mktemp("trained") / "workspace", encoder="fast")
    for split, numbers in (("train", range(24)), ("dev", range(24, 32)), ("test", range(32, 35))):
        store_rows(workspace, map(made_up_row, numbers), split)
    train_model(workspace, SILENT, epochs=3)
    workspace.close()
    return workspace.root


@pytest.fixture
def trained(trained_once, workspace):
    """The test's workspace, made a copy of one that has a good model."""
    workspace.close()
    shutil.rmtree(workspace.root)
    shutil.copytree(trained_once, workspace.root)
    workspace.db = Workspace(workspace.root).db
    return workspace


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """Saves a random BERT of the given class as MaterialsBERT is published: a pickle, a config and a vocabulary."""
    import torch
    import transformers

    def save(class_name, tags=("O",), always=None):
        folder = tmp_path_factory.mktemp("bert")
        letters = [*string.ascii_lowercase, *string.digits]
        vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER, *letters, *(f"##{c}" for c in letters)]
        (folder / "vocab.txt").write_text("\n".join(vocabulary))
        sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
        config = transformers.BertConfig(
            vocab_size=len(vocabulary), max_position_embeddings=40, id2label=dict(enumerate(tags)), **sizes
        )
        torch.manual_seed(0)
        model = getattr(transformers, class_name)(config)
        if always:
            model.classifier.bias.data[tags.index(always)] = 9
        config.save_pretrained(folder)
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
        return folder

    return save


@pytest.fixture(scope="session")
def bad_checkpoint(tiny_bert):
    return tiny_bert("BertForTokenClassification", ("O", "B-ORGANIC", "I-ORGANIC", "B-PER"), always="B-ORGANIC")


@pytest.fixture
def stop_at():
    """Progress that interrupts the work, as Ctrl-C does, at the first stage or note that starts so."""

    def make(beginning):
        class Interrupting(type(SILENT)):
            def note(self, message, total=None):
                if message.startswith(beginning):
                    raise KeyboardInterrupt

            stage = note

        return Interrupting()

    return make
