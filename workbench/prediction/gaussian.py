"""The Gaussian process, and its error on polymers that it has not seen."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

from annotation.progress import SILENT, Progress

FOLDS = 5
Z_95 = 1.96
TUNED_ON = 500
"""The kernel's seven settings are fitted on at most this many polymers; the process itself uses them all."""

Array = NDArray[np.float64]
Blocks = Sequence[Array]
"""For each kind of feature, a row for each polymer. The last kind is the fingerprint."""


class _MaternOnColumns(Matern):  # type: ignore[misc]
    def __init__(self, columns: tuple[int, int], length_scale: float = 3.0) -> None:
        super().__init__(length_scale, (0.1, 100.0), nu=1.5)
        self.columns = columns

    def __call__(self, X: Array, Y: Array | None = None, eval_gradient: bool = False) -> Any:
        own = slice(*self.columns)
        return super().__call__(X[:, own], None if Y is None else Y[:, own], eval_gradient)


class Process:
    """A Matérn kernel for each kind of feature, added up, and noise. All that is fitted comes from `blocks` alone."""

    def __init__(self, blocks: Blocks, values: Array, settings: Sequence[float] | None = None) -> None:
        # A rare fragment, scaled up to the variance of a common one, would put its polymer far from all others.
        self._scalers = [StandardScaler(with_std=block is not blocks[-1]).fit(block) for block in blocks]
        self._sizes = [
            np.sqrt(scaler.transform(block).var(axis=0).sum()) or 1.0
            for scaler, block in zip(self._scalers, blocks, strict=True)
        ]
        points = self._points(blocks)
        edges = np.cumsum([0, *(block.shape[1] for block in blocks)]).tolist()
        kernel = WhiteKernel(0.05, (1e-3, 2.0))
        for columns in pairwise(edges):
            kernel += ConstantKernel(0.5, (1e-3, 100.0)) * _MaternOnColumns(columns)
        if settings is None:
            some = np.random.default_rng(0).permutation(len(values))[:TUNED_ON]
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                tuned = GaussianProcessRegressor(kernel, normalize_y=True).fit(points[some], values[some])
            settings = tuned.kernel_.theta.tolist()
        self.settings = settings
        self._regressor = GaussianProcessRegressor(
            kernel.clone_with_theta(np.array(settings)), optimizer=None, normalize_y=True
        ).fit(points, values)

    def _points(self, blocks: Blocks) -> Array:
        return np.hstack([s.transform(b) / size for s, b, size in zip(self._scalers, blocks, self._sizes, strict=True)])

    def predict(self, blocks: Blocks) -> tuple[Array, Array]:
        """Means, and the standard deviations of a new measurement."""
        means, deviations = self._regressor.predict(self._points(blocks), return_std=True)
        return means, deviations


@dataclass(frozen=True)
class HeldOut:
    """Each polymer as predicted by a process that was fitted without it."""

    means: Array
    deviations: Array
    rmse: float
    coverage: float
    """The share of values inside their 95% intervals."""
    baseline: float
    """The RMSE of always answering with the training mean."""


def cross_validate(blocks: Blocks, values: Array, seed: int = 0, progress: Progress = SILENT) -> HeldOut:
    """No two rows may be the same structure."""
    means, deviations, guesses = np.empty((3, len(values)))
    for train, test in KFold(FOLDS, shuffle=True, random_state=seed).split(values):
        process = Process([block[train] for block in blocks], values[train])
        means[test], deviations[test] = process.predict([block[test] for block in blocks])
        guesses[test] = values[train].mean()
        progress.advance()
    rmse, baseline = (float(np.sqrt(np.mean((found - values) ** 2))) for found in (means, guesses))
    return HeldOut(means, deviations, rmse, float(np.mean(abs(means - values) <= Z_95 * deviations)), baseline)
