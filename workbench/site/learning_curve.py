"""The geometry of the learning curve, which templates/rounds/curve.html draws."""

import math
from dataclasses import dataclass

from workbench.rounds.learning import Learning
from workbench.rounds.outlook import Outlook

WIDTH, HEIGHT = 640, 300
LEFT, RIGHT, TOP, BOTTOM = 46, 24, 20, 44


@dataclass(frozen=True)
class Dot:
    abstracts: int
    f1: float
    interval: tuple[float, float] | None
    caption: str
    tooltip: str
    on_line: bool
    """False for a model from another encoder than the newest's."""


class Curve:
    width, height = WIDTH, HEIGHT
    left, right, top, bottom = LEFT, WIDTH - RIGHT, TOP, HEIGHT - BOTTOM

    def __init__(self, learning: Learning, outlook: Outlook) -> None:
        encoder = (learning.point(learning.model) or learning.points[-1]).encoder
        self.dots = [
            Dot(
                point.abstracts,
                point.scores.f1,
                point.scores.f1_interval,
                f"round {point.round}" if point.round else point.model,
                f"{point.model} ({point.encoder}), {point.abstracts:,} abstracts: F1 {point.scores.f1_text}",
                point.encoder == encoder,
            )
            for point in sorted(learning.points, key=lambda point: point.abstracts)
        ]
        self.line = [dot for dot in self.dots if dot.on_line]
        self.estimate = None
        if learning.trend and outlook.gain and outlook.abstracts:
            low, f1, high = (learning.trend.f1 + gain for gain in outlook.gain)
            self.estimate = Dot(outlook.abstracts, f1, (low, high), "next", outlook.text, False)
        shown = [*self.dots, *filter(None, [self.estimate])]
        values = [value for dot in shown for value in dot.interval or (dot.f1,)]
        self.x_ticks = _ticks(0, max(dot.abstracts for dot in shown))
        self.y_ticks = _ticks(max(min(values) - 2, 0), min(max(values) + 2, 100))

    def x(self, abstracts: float) -> float:
        return round(self.left + (self.right - self.left) * abstracts / self.x_ticks[-1], 1)

    def y(self, f1: float) -> float:
        low, high = self.y_ticks[0], self.y_ticks[-1]
        return round(self.bottom - (self.bottom - self.top) * (f1 - low) / (high - low), 1)


def _ticks(low: float, high: float) -> range:
    step = next(step for power in range(9) for digit in (1, 2, 5) if (step := digit * 10**power) * 6 >= high - low)
    return range(math.floor(low / step) * step, math.ceil(high / step) * step + 1, step)
