"""Ready-made analyses. They name properties, so they are kept with the guidelines."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from guidelines.errors import UserError
from guidelines.files import read_toml
from guidelines.loader import Guidelines
from workbench.plots.settings import KINDS
from workbench.search.query import Options, Query

PRESETS_FILE = "plots.toml"


class Preset(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str
    topic: str = "Other"
    note: str = ""
    kind: Literal["distribution", "pair", "years", "properties"]
    settings: dict[str, str | float | int | bool] = {}


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    plot: list[Preset] = []


def load_presets(guidelines: Guidelines) -> list[Preset]:
    path = guidelines.folder / PRESETS_FILE
    presets = read_toml(path, _File).plot if path.exists() else []
    for preset in presets:
        try:
            parse_plot(preset.kind, preset.settings)
        except UserError as error:
            raise UserError(f"{path}, {preset.title}: {error}") from error
    return presets


def parse_plot(kind: str, given: Mapping[str, Any]) -> tuple[Query, Options]:
    own = KINDS[kind].names()
    query = Query.parse({name: value for name, value in given.items() if name not in own})
    return query, KINDS[kind].parse({name: value for name, value in given.items() if name in own})
