"""The labels of a project and the part that each plays in a record."""

from enum import StrEnum
from functools import cached_property
from itertools import cycle
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

PALETTE = ("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#17becf", "#bcbd22", "#7f7f7f")


class Role(StrEnum):
    POLYMER = "polymer"
    CLASS = "class"
    MONOMER = "monomer"
    MATERIAL = "material"
    PROPERTY = "property"
    VALUE = "value"
    AMOUNT = "amount"
    OTHER = "other"


class Label(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^\w[\w.-]*$")
    role: Role = Role.OTHER
    aliases: tuple[str, ...] = ()
    description: str = ""
    colour: str | None = Field(default=None, pattern=r"^#[0-9a-fA-F]{6}$")
    formulae: bool = False
    """Its names may be chemical formulae, which pre-annotation finds and extraction normalises."""


class Ontology(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    labels: tuple[Label, ...] = Field(min_length=1)
    candidate_words: tuple[str, ...] = ()
    """An abstract with one of these strings and a number is offered for labelling first."""

    @model_validator(mode="after")
    def _spellings_are_unique(self) -> Self:
        spellings = [spelling.casefold() for label in self.labels for spelling in (label.name, *label.aliases)]
        if repeated := sorted({spelling for spelling in spellings if spellings.count(spelling) > 1}):
            raise ValueError(f"more than one label is called {', '.join(repeated)}")
        return self

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)

    @cached_property
    def roles(self) -> dict[str, Role]:
        return {label.name: label.role for label in self.labels}

    @cached_property
    def entity_labels(self) -> tuple[str, ...]:
        """Those that mark names, and not numbers."""
        return tuple(label.name for label in self.labels if label.role not in (Role.VALUE, Role.AMOUNT))

    @cached_property
    def formula_labels(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels if label.formulae)

    @cached_property
    def colours(self) -> dict[str, str]:
        taken = {label.colour for label in self.labels}
        spare = cycle([colour for colour in PALETTE if colour not in taken] or PALETTE)
        return {label.name: label.colour or next(spare) for label in self.labels}

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        return {spelling.casefold(): label.name for label in self.labels for spelling in (label.name, *label.aliases)}

    def resolve(self, spelling: str) -> str | None:
        """The label that a name or alias stands for, in any letter case."""
        return self._by_spelling.get(spelling.strip().casefold())

    def label_for(self, role: Role) -> str | None:
        """The first label with this role."""
        return next((label.name for label in self.labels if label.role is role), None)
