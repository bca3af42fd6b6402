"""Import and extraction at two sizes: python -m benchmarks.scale DATA --fast MODEL [--keep FOLDER]

The corpus is real abstracts, varied; half of them come from PolymerAbstracts. MODEL is what `models import` takes.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import mixed_abstracts, polymer_abstracts, varied, write_abstracts
from benchmarks.processes import Measured, workbench


def report(step: str, abstracts: int, run: Measured, target: str) -> None:
    print(
        f"  {step}: {run.seconds:.0f} s, {abstracts / run.seconds:,.0f} a second, "
        f"{abstracts / run.cpu_seconds:,.0f} a CPU second, {run.megabytes:,.0f} MB at most{target}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fast", type=Path, required=True)
    parser.add_argument("--sizes", type=int, nargs="+", default=[65_000, 650_000])
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces")
    options = parser.parse_args()
    mixed, polymers = mixed_abstracts(options.data), polymer_abstracts(options.data)
    texts = mixed + polymers * (len(mixed) // len(polymers))
    for size in options.sizes:
        with TemporaryDirectory() as scratch:
            home = (options.keep or Path(scratch)) / str(size)
            workbench(home, "init", home, "--encoder", "fast")
            workbench(home, "labels", "import", options.data / "polymer-abstracts" / "dev.jsonl", "--split", "dev")
            workbench(home, "models", "import", options.fast)
            print(f"{size:,} abstracts", flush=True)
            corpus = write_abstracts(Path(scratch, "corpus.jsonl"), varied(texts, size))
            report("import", size, workbench(home, "import", corpus), " (target 3,000 a second)")
            run = workbench(home, "extract", "--filter", "none", "--json")
            abstracts = run.json["documents"]
            report(f"extract, {run.json['records']:,} records", abstracts, run, " (target 2,000 MB)")
            report("extract again", abstracts, workbench(home, "extract", "--filter", "none"), "")


if __name__ == "__main__":
    main()
