"""What an operator asks for in starting and finishing a round. It is stored, so that a stage can be tried again."""

from pydantic import BaseModel, ConfigDict

from guidelines.errors import UserError
from workbench.selection.aims import NO_AIM, Aim
from workbench.settings import AUTOMATIC, change_setting
from workbench.workspace import Workspace


class Plan(BaseModel):
    """None stands for the setting."""

    model_config = ConfigDict(extra="forbid")

    size: int | None = None
    overlap: float | None = None
    blind: float | None = None
    shares: dict[str, float] | None = None
    """The annotators and their weights. None for everybody, equally."""
    checks: dict[str, int] = {}
    """Who also gets how many known-answer abstracts."""
    strategy: str | None = None
    aim: Aim = NO_AIM


class Ending(BaseModel):
    encoder: str | None = None
    accept_agreement: bool = False
    start_next: bool | None = None


def set_automatic(workspace: Workspace, mode: str) -> str:
    if mode not in AUTOMATIC:
        raise UserError(f"There is no mode called {mode!r}. Choose one of {', '.join(AUTOMATIC)}.")
    change_setting(workspace.root, "rounds", "automatic", mode)
    return AUTOMATIC[mode]
