"""The workspace's settings file."""

from pydantic import BaseModel, ConfigDict, Field

SETTINGS_FILE = "workbench.toml"
DEFAULT_ENCODER = "pranav-s/MaterialsBERT"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class TrainingSettings(Section):
    encoder: str = DEFAULT_ENCODER


class RoundSettings(Section):
    size: int = Field(default=60, ge=1)
    overlap: float = Field(default=0.2, ge=0, le=1)


class LabelStudioSettings(Section):
    url: str = Field(default="", pattern=r"^$|^https?://[^/\s]+")
    """A team's existing server. Empty for the one that `serve` runs."""


class Settings(Section):
    training: TrainingSettings = TrainingSettings()
    rounds: RoundSettings = RoundSettings()
    label_studio: LabelStudioSettings = LabelStudioSettings()
