"""What each kind of plot asks for, beside a query."""

from dataclasses import dataclass
from typing import Literal

from guidelines.errors import UserError
from workbench.search.query import NUMBER, TEXT, Options, option


@dataclass(frozen=True)
class DistributionSettings(Options):
    by: Literal["class", "material", "composition"] | None = option("By default class, if the records have any.")
    scale: Literal["linear", "log"] | None = option("By default log, if the values span more than two decades.")


@dataclass(frozen=True)
class PairSettings(Options):
    against: str | None = option("The property along the x axis.", **TEXT)
    against_unit: str | None = option("Its unit.", **TEXT)
    scale: Literal["linear", "log"] | None = option("Of the y axis.")
    against_scale: Literal["linear", "log"] | None = option("Of the x axis.")
    fit: Literal["line", "proportional", "none"] = option("What to draw through the points.", "line")
    x_min: float | None = option("The region's left edge.", **NUMBER)
    x_max: float | None = option("Its right edge.", **NUMBER)
    y_min: float | None = option("Its lower edge.", **NUMBER)
    y_max: float | None = option("Its upper edge.", **NUMBER)

    def has_region(self) -> bool:
        return any(edge is not None for edge in (self.x_min, self.x_max, self.y_min, self.y_max))


@dataclass(frozen=True)
class YearSettings(Options):
    scale: Literal["linear", "log"] | None = option("Of the values.")
    series_1: str | None = option("Words in the abstract that pick out a series, with `Name:` before them.", **TEXT)
    series_2: str | None = option("Another series.", **TEXT)
    series_3: str | None = option("A third.", **TEXT)

    def series(self) -> dict[str, str]:
        """The words of each, by its name."""
        found = {}
        for typed in filter(None, (self.series_1, self.series_2, self.series_3)):
            name, _, words = typed.partition(": ")
            if name in found:
                raise UserError(f"Two series are called {name}. Rename one.")
            found[name] = words or name
        return found


KINDS: dict[str, type[Options]] = {
    "distribution": DistributionSettings,
    "pair": PairSettings,
    "years": YearSettings,
    "properties": Options,
}
