"""Replays rounds on PolymerAbstracts with `workbench simulate`: python -m benchmarks.simulation DATA OUT [--diluted]"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path

HELD_OUT = 100
BUDGET = 340


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path, help="a folder for the workspace, the results and the plot")
    parser.add_argument("--diluted", action="store_true", help="mix in as many physics abstracts")
    arguments, others = parser.parse_known_args()
    data, out = arguments.data, arguments.out
    workbench = [sys.executable, "-m", "workbench"]
    if not (out / "workspace").is_dir():
        subprocess.run([*workbench, "init", out / "workspace", "--encoder", "fast"], check=True)

    # Two points of F1 are noise on dev alone, so a part of train is scored with it.
    train, dev = ((data / "polymer-abstracts" / f"{name}.jsonl").read_bytes().splitlines() for name in ("train", "dev"))
    random.Random(0).shuffle(train)
    (out / "pool.jsonl").write_bytes(b"\n".join(train[HELD_OUT:]))
    (out / "eval.jsonl").write_bytes(b"\n".join([*train[:HELD_OUT], *dev]))
    name = "diluted" if arguments.diluted else "plain"
    options = ["--budget", str(BUDGET), "--step", "68", "--json", "--html", out / f"{name}.html", *others]
    if arguments.diluted:
        options += ["--off-topic", data / "unlabelled" / "arxiv-cond-mat.jsonl.gz"]
    command = [*workbench, "-w", out / "workspace", "simulate", out / "pool.jsonl", "--eval", out / "eval.jsonl"]
    printed = subprocess.run([*command, *options], check=True, stdout=subprocess.PIPE).stdout
    (out / f"{name}.json").write_bytes(printed)

    curves = json.loads(printed)
    summary = curves.pop("summary")
    for strategy, curve in curves.items():
        for point in curve:
            print(strategy, *(f"{field} {value:.1f}" for field, value in point.items()), sep=", ")
    print(f"edits an abstract: {summary['edits_unaided']:.1f} unaided, {summary['edits_with_dictionaries']:.1f} aided")
    share = summary["default"]["share_of_words"]
    print(f"share of random's words to reach its last F1: {f'{share:.0%}' if share else 'never'} (target 50%)")


if __name__ == "__main__":
    main()
