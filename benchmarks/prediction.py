"""Five-fold error of predicting Tg, from DATA/tg/bicerano.csv: python -m benchmarks.prediction DATA [--seeds N]"""

import argparse
import statistics
from pathlib import Path

import numpy as np

from workbench.prediction.gaussian import cross_validate
from workbench.prediction.measurements import read_measurements
from workbench.prediction.predictors import by_structure, feature_blocks

TARGET = 35


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=5, help="how many ways to deal the folds")
    arguments = parser.parse_args()
    path = arguments.data / "tg" / "bicerano.csv"
    structures, skipped = by_structure(read_measurements(path.name, path.read_bytes()))
    groups = [[row.value for row in rows] for rows in structures.values()]
    values, blocks = np.array([statistics.median(group) for group in groups]), feature_blocks(structures)
    rows, sizes = np.concatenate(groups), [len(group) for group in groups]
    print(f"{len(rows)} rows, {len(values)} structures, {len(skipped)} rows left out")
    runs = [cross_validate(blocks, values, seed) for seed in range(arguments.seeds)]
    figures = {
        f"RMSE over structures, K (target: under {TARGET})": [run.rmse for run in runs],
        "RMSE over the file's rows, K": [np.sqrt(np.mean((run.means.repeat(sizes) - rows) ** 2)) for run in runs],
        "RMSE of guessing the mean, K": [run.baseline for run in runs],
        "Inside the 95% interval, %": [100 * run.coverage for run in runs],
        "Within one standard deviation, % (68 if normal)": [
            100 * np.mean(abs(run.means - values) <= run.deviations) for run in runs
        ],
    }
    for name, found in figures.items():
        print(f"{name}: {np.mean(found):.1f} ({min(found):.1f} to {max(found):.1f})")


if __name__ == "__main__":
    main()
