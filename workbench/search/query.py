"""What a search asks for. The address, the API, the command line and Python share these names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, Self

from guidelines.errors import UserError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

TEXT = {"max_length": 500}
NUMBER = {"allow_inf_nan": False}
YEAR = {"ge": 0, "le": 9999}


def option(description: str, default: Any = None, **limits: Any) -> Any:
    return field(default=default, metadata={"description": description, **limits})


@dataclass(frozen=True)
class Options:
    """Named values that arrive as text."""

    @classmethod
    def names(cls) -> list[str]:
        return [one.name for one in fields(cls)]

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """Empty values count as absent, as a form sends them."""
        from pydantic import ValidationError

        if unknown := [name for name in given if name not in cls.names()]:
            raise UserError(f"There is no filter named {unknown[0]!r}. Choose from {', '.join(cls.names())}.")
        tidied = {
            name: value.strip().replace("−", "-") if isinstance(value, str) else value for name, value in given.items()
        }
        kind: type = cls
        try:
            parsed: Self = _adapter(kind).validate_python({n: v for n, v in tidied.items() if v not in (None, "")})
        except ValidationError as error:
            faults = (f"{fault['loc'][0]} is {fault['input']!r:.40}. {fault['msg']}." for fault in error.errors())
            raise UserError(" ".join(faults)) from error
        return parsed

    def given(self) -> dict[str, Any]:
        """Whatever differs from its default."""
        return {one.name: value for one in fields(self) if (value := getattr(self, one.name)) != one.default}


@cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


@dataclass(frozen=True)
class Query(Options):
    material: str | None = option("The main material, by any of its names.", **TEXT)
    component: str | None = option("Another material of the sample, such as a filler.", **TEXT)
    polymer_class: str | None = option("The main material's class, such as polyimide.", **TEXT)
    property: str | None = option("A property, by any of its names or symbols.", **TEXT)
    min: float | None = option("The lowest value of the property.", **NUMBER)
    max: float | None = option("The highest value of the property.", **NUMBER)
    unit: str | None = option("The unit of min and max; by default the property's standard unit.", **TEXT)
    composition: Literal["neat", "blend", "composite"] | None = option("neat, blend or composite.")
    year_from: int | None = option("The first year of publication.", **YEAR)
    year_to: int | None = option("The last year of publication.", **YEAR)
    confidence: float | None = option("The lowest confidence, from 0 to 1.", ge=0, le=1)
    words: str | None = option('Words in the abstract: all of them, "a phrase", this OR that, -not, electro*.', **TEXT)
    review: Literal["reviewed", "unreviewed"] | None = option("reviewed (confirmed or edited) or unreviewed.")
    flagged: bool = option("Keep flagged records in a range of values.", False)
    sort: Literal["highest", "lowest", "newest", "oldest", "confidence"] | None = option(
        "highest or lowest value, newest or oldest paper, or confidence; by default in the order of import."
    )

    def __post_init__(self) -> None:
        for first, last in (("min", "max"), ("year_from", "year_to")):
            low, high = getattr(self, first), getattr(self, last)
            if low is not None and high is not None and low > high:
                raise UserError(f"{first} ({low:g}) is above {last} ({high:g}). Swap them.")
        if not self.property and self.reads_values():
            raise UserError("A range, a unit or an order of values needs a property. Name one.")

    def has_range(self) -> bool:
        return self.min is not None or self.max is not None

    def reads_values(self) -> bool:
        return self.has_range() or bool(self.unit) or self.sort in ("highest", "lowest")
