"""How each size of model is trained. Light to import."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from guidelines.errors import UserError

FAST = "fast"
COMPACT = "compact"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    encoder: str
    """A hub id, a folder, `compact` or `fast`."""
    head: Literal["crf", "linear"] = "crf"
    seed: int = 0
    epochs: int
    batch_size: int = 4
    encoder_rate: float = 5e-5
    head_rate: float = 2e-3
    light_networks: int = 0
    """Networks without a transformer. They vote with the encoder's network, if there is one."""
    light_passes: int = 1
    """How often they read the data in an epoch: they learn more slowly than an encoder, and cost far less."""

    @property
    def has_transformer(self) -> bool:
        return self.encoder != FAST

    @property
    def source(self) -> str:
        """Where the pretrained weights come from. `fast` takes only the table of subword vectors."""
        return SMALL_ENCODER if self.encoder in (FAST, COMPACT) else self.encoder


def recipe_for(encoder: str, head: str | None = None, seed: int = 0, epochs: int | None = None) -> Recipe:
    if head not in (None, "crf", "linear"):
        raise UserError(f"There is no head called {head!r}. Choose crf or linear.")
    if epochs is not None and epochs < 1:
        raise UserError(f"Training needs at least one epoch, not {epochs}.")
    if seed < 0:
        raise UserError(f"The seed must be zero or more, not {seed}.")
    if encoder == FAST:
        if head == "linear":
            raise UserError("The linear head needs a transformer, and fast has none. Choose compact or an encoder.")
        return Recipe(encoder=encoder, seed=seed, epochs=epochs or 10, light_networks=1)
    if head == "linear":
        return Recipe(encoder=encoder, head="linear", seed=seed, epochs=epochs or 7, batch_size=8, head_rate=5e-5)
    return Recipe(
        encoder=encoder,
        seed=seed,
        epochs=epochs or 5,
        encoder_rate=1.5e-4 if encoder == COMPACT else 5e-5,
        light_networks=2,
        light_passes=2,
    )
