"""The workspace's settings file."""

from pathlib import Path
from typing import Literal

import tomlkit
from pydantic import BaseModel, ConfigDict, Field

from guidelines.files import read_text
from workbench.files import replacing

SETTINGS_FILE = "workbench.toml"
DEFAULT_ENCODER = "pranav-s/MaterialsBERT"

AUTOMATIC = {
    "off": "An operator finishes each round.",
    "finish": "The server finishes a round once its work is in and the checks pass.",
    "continue": "The server finishes a round once its work is in and the checks pass, and starts the next.",
}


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
    automatic: Literal["off", "finish", "continue"] = "off"
    pull_seconds: float = Field(default=15, ge=1, le=3600)
    """How often the server asks Label Studio for new work while a round is under way."""
    worthwhile_gain: float = Field(default=1.0, ge=0, le=100)
    """The F1 points that 100 more abstracts must bring for labelling to be worth its time."""


class ExtractionSettings(Section):
    filter: str = ""
    """Which abstracts selection and extraction read. Empty for the ontology's default."""
    screen: str = ""
    """A `fast` model that picks the abstracts which a larger one reads."""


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
    with replacing(root / SETTINGS_FILE) as file:
        file.write(tomlkit.dumps(settings).encode())
