"""Times `workbench extract --filter none` beside the stock BERT-base pipeline.

python -m benchmarks.throughput DATA --fast MODEL --compact MODEL [--large MODEL] [--keep FOLDER]

A MODEL is what `models import` takes, trained on PolymerAbstracts. Without --large, the third row uses a BERT-base
that is trained for one epoch on a few abstracts, which is good for timing only.
"""

import argparse
import random
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.documents import Document
from benchmarks.corpora import mixed_abstracts, varied, write_abstracts
from benchmarks.processes import Measured, workbench
from training.optimised.report import Optimisation
from training.screening import Screen
from workbench.models.current import model_folder, named_model, open_registered
from workbench.models.data import unseen
from workbench.records.reading import screening_labels
from workbench.workspace import Workspace

BERT = "google-bert/bert-base-uncased"
FAST, COMPACT, LARGE = "model-1", "model-2", "model-3"
ROWS = ("fast", "compact", "screened")


def prepare_models(home: Path, options: argparse.Namespace) -> None:
    """A workspace with the three models, each optimised and checked on dev."""
    labelled = options.data / "polymer-abstracts"
    workbench(home, "init", home, "--encoder", "fast")
    workbench(home, "labels", "import", labelled / "dev.jsonl", "--split", "dev")
    for model in filter(None, (options.fast, options.compact, options.large)):
        workbench(home, "models", "import", model)
    if not options.large:
        few = home.with_name("few.jsonl")
        few.write_text("".join((labelled / "train.jsonl").read_text("utf-8").splitlines(True)[:4]), "utf-8")
        workbench(home, "labels", "import", few, "--split", "train")
        workbench(home, "train", "--encoder", BERT, "--epochs", 1)


def with_corpus(models: Path, home: Path, texts: list[str]) -> Path:
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(models, home)
    workbench(home, "import", write_abstracts(home.with_suffix(".jsonl"), texts))
    return home


def stored_texts(home: Path, condition: str = "true") -> dict[int, Document]:
    rows = Workspace(home).db.execute(f"select key, id, text from corpus where {condition}")
    return {key: Document(id, text) for key, id, text in rows}


def peer_rate(home: Path, sample: int) -> float:
    """Tagging only, with the model loaded and warm, and a head that finds nothing for it to gather."""
    from transformers import AutoModelForTokenClassification, logging, pipeline

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    model = AutoModelForTokenClassification.from_pretrained(BERT, id2label={0: "O", 1: "B-POLYMER"})
    model.classifier.bias.data[0] = 10
    tag = pipeline("token-classification", model, tokenizer=BERT, aggregation_strategy="simple", device="cpu")
    # Evenly over the lengths, so that a small sample stands for the corpus.
    texts = sorted((document.text for document in stored_texts(home).values()), key=len)
    chosen = [texts[(2 * index + 1) * len(texts) // (2 * sample)] for index in range(sample)]
    tag(chosen[0])
    started = time.perf_counter()
    for text in chosen:
        tag(text)
    return sample / (time.perf_counter() - started)


def time_row(title: str, home: Path, target: int, options: argparse.Namespace, *arguments: str) -> Measured:
    peer = peer_rate(home, options.sample)
    run = workbench(home, "extract", "--tagger", "model", "--filter", "none", "--json", *arguments)
    rate = run.json["documents"] / run.seconds
    print(
        f"{title}: {run.json['documents']:,} abstracts, {run.json['screened']:,} screened out, "
        f"{run.json['records']:,} records, {run.seconds:.1f} s ({run.cpu_seconds:.0f} CPU s), {run.megabytes:.0f} MB; "
        f"{rate:.1f} a second against the peer's {peer:.2f}: ratio {rate / peer:.1f} (target {target})"
    )
    print(f"  on dev, {Optimisation.of(home / 'models' / arguments[1]).summary}", flush=True)
    return run


def screen_recall(home: Path) -> str:
    """Of the records that `compact` has just found, in the abstracts that neither model was trained on."""
    workspace = Workspace(home)
    counts = dict(workspace.db.execute("select document, count(*) from published group by document").fetchall())
    documents = stored_texts(home, "key in (select document from published)")
    for name in (FAST, COMPACT):
        documents = unseen(documents, model_folder(workspace, name))
    model = named_model(workspace, FAST)
    screen = Screen(open_registered(workspace, model).inner, screening_labels(model, workspace.guidelines.ontology))
    passes = screen.passes(list(documents.values()))
    kept = sum(counts[key] for key, passed in zip(documents, passes, strict=True) if passed)
    total = sum(counts[key] for key in documents)
    return f"the screen keeps {kept:,} of {total:,} records in unseen abstracts: {kept / total:.1%} (target 98%)"


def fifth_with_records(home: Path, size: int) -> list[str]:
    """By what `compact` has just found. Varied copies make up for a lack of either kind."""
    texts = []
    for condition, wanted in (("in", size // 5), ("not in", size - size // 5)):
        found = [one.text for one in stored_texts(home, f"key {condition} (select document from published)").values()]
        random.Random(0).shuffle(found)
        texts += [*found[:wanted], *varied(found, wanted - len(found))]
    random.Random(0).shuffle(texts)
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    for name in ("--fast", "--compact", "--large"):
        parser.add_argument(name, type=Path, required=name != "--large")
    parser.add_argument("--size", type=int, default=10_500, help="abstracts to import; a few are dropped")
    parser.add_argument("--sample", type=int, default=40, help="abstracts for the peer, before each row")
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=ROWS, help="`screened` needs `compact` before it")
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces, so that models are prepared once")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        models, texts = folder / "models", mixed_abstracts(options.data)[: options.size]
        random.Random(0).shuffle(texts)
        if not models.exists():
            prepare_models(models, options)
        if "fast" in options.rows:
            time_row("fast", with_corpus(models, folder / "fast", texts), 100, options, "--model", FAST)
        if "compact" in options.rows:
            time_row("compact", with_corpus(models, folder / "compact", texts), 10, options, "--model", COMPACT)
            print(f"  {screen_recall(folder / 'compact')}", flush=True)
        if "screened" in options.rows:
            home = with_corpus(models, folder / "screened", fifth_with_records(folder / "compact", options.size))
            time_row("BERT-base behind the screen", home, 5, options, "--model", LARGE, "--screen", FAST)


if __name__ == "__main__":
    main()
