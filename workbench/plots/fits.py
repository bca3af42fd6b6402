"""Lines through points."""

from dataclasses import dataclass

import numpy as np

from workbench.plots.drawing import Axis
from workbench.search.selecting import Numbers
from workbench.search.wording import figure

FEWEST_POINTS = 3
STEPS = 40


@dataclass(frozen=True)
class Fit:
    slope: float
    said: str
    x: list[float]
    y: list[float]


def fit_line(x: Axis, y: Axis) -> Fit | None:
    """Least squares on the axes as they are drawn, so a power law where both are logarithmic."""
    across, up = (np.log10(axis.values) if axis.is_log else axis.values for axis in (x, y))
    if len(across) < FEWEST_POINTS or not np.ptp(across) or not np.ptp(up):
        return None
    with np.errstate(all="ignore"):
        correlation = np.corrcoef(across, up)[0, 1]
        slope = float(correlation * up.std() / across.std())
        intercept = up.mean() - slope * across.mean()
        ends = slope * np.array([across.min(), across.max()]) + intercept
        ends = 10**ends if y.is_log else ends
    if not np.isfinite(ends).all():
        return None
    left, right = ("log₁₀ " * axis.is_log + name for axis, name in ((y, "y"), (x, "x")))
    equation = f"{left} = {figure(slope, 3)} {right} {'−' if intercept < 0 else '+'} {figure(abs(intercept), 3)}"
    said = f"Least squares: {equation}; r = {correlation:.2f}, n = {len(across):,}."
    return Fit(slope, said, [float(x.values.min()), float(x.values.max())], ends.tolist())


def fit_proportion(x: Axis, y: Axis) -> Fit | None:
    """The median of y/x, which a few misread values cannot move."""
    usable = x.values != 0
    if np.count_nonzero(usable) < FEWEST_POINTS:
        return None
    low, slope, high = np.quantile(y.values[usable] / x.values[usable], (0.25, 0.5, 0.75)).tolist()
    spaced = np.geomspace if x.is_log else np.linspace
    across: Numbers = spaced(x.values.min(), x.values.max(), STEPS)
    if not np.isfinite(slope * across).all():
        return None
    unit = " per ".join(filter(None, (y.unit, x.unit))) if y.unit or not x.unit else f"per {x.unit}"
    said = (
        f"Median of y/x: {figure(slope, 3)} {unit} (quartiles {figure(low, 3)} to {figure(high, 3)}); "
        f"n = {np.count_nonzero(usable):,}."
    )
    return Fit(slope, said, across.tolist(), (slope * across).tolist())
