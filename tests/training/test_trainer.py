import json
import random
import shutil
import string
from types import SimpleNamespace

import pytest
import torch
import transformers
from safetensors.torch import load_file

from annotation.documents import Document, LabelledDocument, Span
from annotation.progress import Progress
from guidelines.errors import UserError
from guidelines.loader import Guidelines
from training import trainer
from training.loading import load_tagger
from training.recipes import recipe_for
from training.scoring import score
from training.trainer import train

FILLER = ("the", "sample", "was", "dried", "then", "kept", "in", "air")
ONTOLOGY = 'name = "toy"\n[[labels]]\nname = "CODE"\n[[labels]]\nname = "SIZE"\n'


def document(*parts):
    """Each part is a word, or a phrase and its label."""
    text, spans = "", []
    for part in parts:
        phrase, label = (part, None) if isinstance(part, str) else part
        if label:
            spans.append(Span(len(text), len(text) + len(phrase), label))
        text += f"{phrase} "
    return LabelledDocument(text, text, tuple(spans))


def made_up(count, seed, sentences=1):
    """No dictionary knows these labels, so whatever is found was learnt. Codes come in pairs with nothing between."""
    chance = random.Random(seed)

    def sentence():
        codes = [(f"zq {chance.choice('abcdef')}", "CODE") for _ in range(2)]
        groups = [codes, [(f"{chance.randrange(10, 99)} nm", "SIZE")]]
        chance.shuffle(groups)
        return [part for group in groups for part in (*chance.sample(FILLER, chance.randint(1, 3)), *group)]

    return [document(*(part for _ in range(sentences) for part in sentence())) for _ in range(count)]


TRAIN, VALIDATION, UNSEEN = made_up(20, 0, sentences=2), made_up(5, 1), made_up(10, 2)


class Recorded(Progress):
    def __init__(self, stop_at=None):
        self.notes, self.stop_at, self.total, self.done = [], stop_at, None, 0

    def stage(self, name, total=None):
        self.total = total or self.total

    def advance(self, steps=1):
        self.done += steps

    def note(self, message):
        self.notes.append(message)
        if self.stop_at and self.stop_at in message:
            raise KeyboardInterrupt


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guidelines")
    (folder / "ontology.toml").write_text(ONTOLOGY)
    return Guidelines(folder)


@pytest.fixture(scope="module")
def fast(toy, tmp_path_factory):
    folder, progress = tmp_path_factory.mktemp("fast"), Recorded()
    return folder, train(TRAIN, VALIDATION, toy, recipe_for("fast", epochs=3), folder, progress), progress


@pytest.fixture
def encoder(tmp_path):
    """A small random BERT in MaterialsBERT's layout: uncased, pickled with its language head, no length limit."""
    folder = tmp_path / "encoder"
    characters = string.ascii_lowercase + string.digits
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER, *characters, *(f"##{c}" for c in characters)]
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(words), max_position_embeddings=64, **sizes)
    config.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words))
    torch.manual_seed(0)
    torch.save(transformers.BertForMaskedLM(config).state_dict(), folder / "pytorch_model.bin")
    return folder


def f1(folder, documents):
    return score(documents, load_tagger(folder, "toy").tag(documents)).f1


def test_twenty_texts_are_enough_to_learn_and_adjacent_entities_stay_apart(fast):
    assert load_tagger(fast[0], "toy").tag(UNSEEN) == [list(one.spans) for one in UNSEEN]


def test_the_report_and_the_progress_cover_the_whole_run(fast):
    _, report, progress = fast
    assert [epoch.number for epoch in report.epochs] == [1, 2, 3]
    assert report.epochs[report.best_epoch - 1].validation_f1 == 100
    assert report.calibration_error < 0.2
    assert progress.done == progress.total
    assert not any("hours" in note for note in progress.notes)


def test_a_text_of_many_windows_loses_nothing(fast):
    (long,) = made_up(1, 3, sentences=400)
    assert load_tagger(fast[0], "toy").tag([long]) == [list(long.spans)]


def test_a_document_is_tagged_alike_whatever_it_is_batched_with(fast):
    tagger = load_tagger(fast[0], "toy")
    odd = [Document("", text) for text in ("", " \n", "\u200b", "😀 [SEP] \0", "x" * 20_000, "(" * 900, "é")]
    (alone,) = tagger.tag(UNSEEN[:1])
    together = tagger.tag([*odd, *made_up(1, 4, sentences=9), UNSEEN[0]])
    assert together[:2] == [[], []]
    assert together[-1] == alone
    assert [span.score for span in together[-1]] == pytest.approx([span.score for span in alone], abs=1e-4)


def test_the_best_epoch_is_the_one_saved(toy, tmp_path, monkeypatch):
    scripted, seen = iter([10, 90, 20]), []

    def scripted_score(gold, predicted):
        seen.append({span: span.score for span in predicted[0]})
        return SimpleNamespace(f1=next(scripted))

    monkeypatch.setattr(trainer, "score", scripted_score)
    assert train(TRAIN, VALIDATION, toy, recipe_for("fast", epochs=3), tmp_path).best_epoch == 2
    (candidates,) = load_tagger(tmp_path, "toy").candidates(VALIDATION[:1])
    saved = {span: span.score for span in candidates if span in seen[1]}
    assert saved == pytest.approx(seen[1], abs=2e-4)
    assert saved != pytest.approx(seen[2], abs=2e-4)


def test_a_model_carries_its_dictionaries_and_finds_terms_that_it_never_saw(tmp_path):
    guidelines = tmp_path / "guidelines"
    (guidelines / "dictionaries").mkdir(parents=True)
    (guidelines / "ontology.toml").write_text(ONTOLOGY)
    (guidelines / "dictionaries/codes.csv").write_text("term,label\nheron,CODE\nkestrel,CODE\n")
    documents = [document(word, ("heron", "CODE"), "was", "kept") for word in FILLER]
    train(documents, [], Guidelines(guidelines), recipe_for("fast", epochs=2), tmp_path / "model")
    shutil.rmtree(guidelines)
    assert f1(tmp_path / "model", [document("the", "robin", "was", "kept", "in", ("kestrel", "CODE"))]) == 100


def test_an_interrupted_run_ends_as_an_undisturbed_one(fast, toy, tmp_path):
    recipe = recipe_for("fast", epochs=3)
    with pytest.raises(KeyboardInterrupt):
        train(TRAIN, VALIDATION, toy, recipe, tmp_path, Recorded(stop_at="Epoch 2"))
    assert [path.suffix for path in tmp_path.iterdir()] == [".safetensors"]
    progress = Recorded()
    report = train(TRAIN, VALIDATION, toy, recipe, tmp_path, progress)
    assert progress.notes[0] == "Resuming after epoch 2 of 3."
    assert progress.total == fast[2].total / 3
    assert len(report.epochs) == 3
    torch.testing.assert_close(*(load_file(folder / "tagger.safetensors") for folder in (tmp_path, fast[0])))


def test_a_checkpoint_of_other_labels_is_not_resumed_and_no_validation_keeps_the_last_epoch(toy, tmp_path):
    recipe = recipe_for("fast", epochs=2)
    with pytest.raises(KeyboardInterrupt):
        train(TRAIN[:2], VALIDATION, toy, recipe, tmp_path, Recorded(stop_at="Epoch 1"))
    progress = Recorded()
    report = train(TRAIN[2:4], [], toy, recipe, tmp_path, progress)
    assert progress.notes == []
    assert (report.best_epoch, report.calibration_error) == (2, None)


def test_disputed_stretches_are_not_taught_as_outside(toy, tmp_path):
    def sizes_in_dispute(one):
        disputed = tuple((span.start, span.end) for span in one.spans if span.label == "SIZE")
        return LabelledDocument(one.id, one.text, tuple(span for span in one.spans if span.label == "CODE"), disputed)

    train([*TRAIN[:4], *map(sizes_in_dispute, TRAIN[4:])], [], toy, recipe_for("fast", epochs=3), tmp_path)
    assert f1(tmp_path, UNSEEN) == 100


def test_fast_says_so_and_still_learns_when_nothing_can_be_downloaded(toy, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    progress = Recorded()
    train(TRAIN, [], toy, recipe_for("fast", epochs=3), tmp_path / "model", progress)
    assert "could not be downloaded" in progress.notes[0]
    assert f1(tmp_path / "model", UNSEEN) == 100
    with pytest.raises(UserError, match=r"(?s)pranav-s/MaterialsBERT could not be loaded.*compact.*fast"):
        train(TRAIN, [], toy, recipe_for("pranav-s/MaterialsBERT"), tmp_path / "other")


@pytest.mark.parametrize("head", ["crf", "linear"])
def test_an_encoder_in_materialsbert_layout_resumes_moves_and_reads_past_its_limit(toy, encoder, tmp_path, head):
    rates = {"encoder_rate": 1e-2, "head_rate": 1e-2} if head == "linear" else {"light_networks": 1, "light_passes": 1}
    recipe = recipe_for(str(encoder), head, epochs=3).model_copy(update=rates)
    documents = made_up(12, 5, sentences=5)
    with pytest.raises(KeyboardInterrupt):
        train(documents, VALIDATION, toy, recipe, tmp_path / "model", Recorded(stop_at="Epoch 1"))
    progress = Recorded()
    train(documents, VALIDATION, toy, recipe, tmp_path / "model", progress)
    assert progress.notes[0].startswith("Resuming")
    shutil.rmtree(encoder)
    moved = (tmp_path / "model").rename(tmp_path / "moved")
    assert {path.suffix for path in moved.iterdir()} == {".json", ".safetensors"}
    assert len({path.stat().st_mode for path in moved.iterdir()}) == 1
    assert f1(moved, made_up(1, 6, sentences=100)) > 95


def test_compact_trains_the_small_transformer(toy, tmp_path):
    train(made_up(1, 7), [], toy, recipe_for("compact", epochs=1), tmp_path)
    trained = load_tagger(tmp_path, "toy").committee.members[0].encoder.state_dict()
    original = transformers.AutoModel.from_pretrained(recipe_for("compact").source).state_dict()
    name = "encoder.layer.0.output.dense.weight"
    assert 0 < (trained[name] - original[name]).abs().max() < 0.01


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "vocab.txt").unlink(), "vocab.txt"),
        (lambda folder: (folder / "pytorch_model.bin").write_text("version https://git-lfs"), "could not be loaded"),
        (lambda folder: (folder / "pytorch_model.bin").write_text(""), "could not be loaded"),
        (lambda folder: torch.save({"other": torch.ones(1)}, folder / "pytorch_model.bin"), "weights lack"),
        (shutil.rmtree, "could not be loaded"),
    ],
)
def test_a_damaged_encoder_is_refused_rather_than_trained_from_nothing(toy, encoder, tmp_path, damage, cause):
    damage(encoder)
    with pytest.raises(UserError, match=cause):
        train(TRAIN, [], toy, recipe_for(str(encoder)), tmp_path / "model")


@pytest.mark.skipif(torch.cuda.is_available(), reason="the warning is for CPUs")
def test_a_run_of_hours_is_announced_before_it_starts(toy, encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "CORE_FLOPS", 1e3)
    progress = Recorded(stop_at="hours")
    with pytest.raises(KeyboardInterrupt):
        train(TRAIN, [], toy, recipe_for(str(encoder)), tmp_path / "model", progress)
    assert "--encoder compact" in progress.notes[0]
    assert progress.done == 0


@pytest.mark.parametrize(
    ("documents", "cause"),
    [([], "no labelled spans"), ([document("air")], "no labelled spans"), ([document(("air", "GAS"))], "GAS")],
)
def test_data_that_cannot_teach_is_refused(toy, tmp_path, documents, cause):
    with pytest.raises(UserError, match=cause):
        train(documents, [], toy, recipe_for("fast"), tmp_path)


@pytest.mark.parametrize("name", ["tagger.json", "tagger.safetensors", "tokenizer.json"])
def test_a_half_copied_model_is_refused(fast, tmp_path, name):
    folder = shutil.copytree(fast[0], tmp_path / "copy")
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(UserError, match="does not hold a complete model"):
        load_tagger(folder, "toy")


def test_a_model_file_cannot_name_paths_to_write(fast, tmp_path):
    folder = shutil.copytree(fast[0], tmp_path / "copy")
    design = json.loads((folder / "tagger.json").read_text())
    design["dictionaries"]["tables"][str(tmp_path / "planted")] = "text"
    (folder / "tagger.json").write_text(json.dumps(design))
    load_tagger(folder, "toy")
    assert not (tmp_path / "planted").exists()
