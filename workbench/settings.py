"""The workspace's settings file."""

from pathlib import Path

import tomlkit
from pydantic import BaseModel, ConfigDict, Field

from guidelines.files import read_text

SETTINGS_FILE = "workbench.toml"
DEFAULT_ENCODER = "pranav-s/MaterialsBERT"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class TrainingSettings(Section):
    encoder: str = DEFAULT_ENCODER
    model: str = ""
    """A registered model to use in place of the current one."""


class RoundSettings(Section):
    size: int = Field(default=60, ge=1)
    overlap: float = Field(default=0.2, ge=0, le=1)
    """The share of a round that every annotator labels."""
    blind: float = Field(default=0.5, ge=0, le=1)
    """The share of that overlap which comes without suggestions."""
    min_kappa: float = Field(default=0.6, ge=0, le=1)
    """A round with a lower Fleiss kappa waits for the curator before it trains."""
    strategy: str = "default"
    random_share: float = Field(default=0.2, ge=0, le=1)
    """The share of a round that is picked at random. Validation documents are drawn from it."""


class ExtractionSettings(Section):
    filter: str = ""
    """Which abstracts selection and extraction read. Empty for the ontology's default."""


class LabelStudioSettings(Section):
    url: str = Field(default="", pattern=r"^$|^https?://[^/\s]+")
    """A team's existing server. Empty for the one that `serve` runs."""


class Settings(Section):
    training: TrainingSettings = TrainingSettings()
    rounds: RoundSettings = RoundSettings()
    extraction: ExtractionSettings = ExtractionSettings()
    label_studio: LabelStudioSettings = LabelStudioSettings()


def change_setting(root: Path, section: str, name: str, value: object) -> None:
    """Keeps the rest of the file as the team wrote it, comments and letter case included."""
    settings = tomlkit.parse(read_text(root / SETTINGS_FILE))
    table = settings.setdefault(next((key for key in settings if key.lower() == section), section), {})
    table[next((key for key in table if key.lower() == name), name)] = value
    (root / SETTINGS_FILE).write_text(tomlkit.dumps(settings), "utf-8")
