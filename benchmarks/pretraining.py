"""What continued pretraining does to held-out loss and to F1: python -m benchmarks.pretraining DATA

`compact` is pretrained on polymer abstracts. It and the original are then fine-tuned alike, without the light networks
that would blur the difference, and scored on dev and on a slice of train that neither step has read.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path
from statistics import fmean

from annotation.progress import SILENT
from training.comparison import compare
from training.loading import load_tagger
from training.recipes import COMPACT
from training.scoring import Scores, score_each
from training.splitting import DEV, TEST, TRAIN
from training.trainer import train
from workbench.corpus.importing import import_files
from workbench.labels.importing import import_labels
from workbench.models.data import labelled_data
from workbench.models.encoders import workspace_recipe
from workbench.models.pretrain import pretrain_encoder
from workbench.store.splits import set_split, stored_splits
from workbench.workspace import Workspace

HELD_OUT_OF_TRAIN = 100


def fill(workspace: Workspace, data: Path) -> None:
    import_labels(workspace, [data / "polymer-abstracts" / "train.jsonl"], split=TRAIN)
    for key in random.Random(0).sample(sorted(stored_splits(workspace.db)), HELD_OUT_OF_TRAIN):
        set_split(workspace.db, key, TEST)
    import_labels(workspace, [data / "polymer-abstracts" / "dev.jsonl"], split=DEV)
    import_files(workspace, [data / "unlabelled" / "arxiv-polymers.jsonl"])


def compare_encoders(workspace: Workspace, pretrained: str, labelled: int, epochs: int, seeds: int) -> None:
    split = labelled_data(workspace).split
    taught = random.Random(0).sample(list(split.on(TRAIN).values()), labelled)
    held_out = [*split.on(DEV).values(), *split.on(TEST).values()]
    runs: dict[str, list[list[Scores]]] = {COMPACT: [], pretrained: []}
    for seed in range(seeds):
        for encoder, scores in runs.items():
            recipe = workspace_recipe(workspace, encoder, None, seed, epochs).model_copy(update={"light_networks": 0})
            train(taught, [], workspace.guidelines, recipe, workspace.root / "trial")
            scores.append(score_each(held_out, load_tagger(workspace.root / "trial", encoder).tag(held_out)))
            print(f"seed {seed}, {encoder}: F1 {sum(scores[-1], Scores()).f1:.1f}", flush=True)
    for encoder, scores in runs.items():
        print(f"{encoder}: mean F1 {fmean(sum(run, Scores()).f1 for run in scores):.1f}")
    before, after = ([sum(document, Scores()) for document in zip(*scores, strict=True)] for scores in runs.values())
    print(f"With seeds pooled, the pretrained encoder is {compare(after, before).describe(COMPACT)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--abstracts", type=int, default=1000, help="to pretrain on")
    parser.add_argument("--labelled", type=int, default=120, help="abstracts to fine-tune on")
    parser.add_argument("--epochs", type=int, default=3, help="of fine-tuning")
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.create(Path(folder), encoder=COMPACT)
        fill(workspace, arguments.data)
        started = time.process_time()
        pretrained = pretrain_encoder(workspace, SILENT, COMPACT, abstracts=arguments.abstracts)
        print(f"{pretrained.report} in {(time.process_time() - started) / 60:.1f} CPU minutes", flush=True)
        compare_encoders(workspace, pretrained.encoder, arguments.labelled, arguments.epochs, arguments.seeds)
        workspace.close()


if __name__ == "__main__":
    main()
