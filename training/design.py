"""The files of a trained model's folder, and what it takes to build the tagger again. Nothing here needs torch."""

from pydantic import BaseModel

from training.calibration import Calibration
from training.cues import Dictionaries
from training.recipes import Recipe

DESIGN_FILE = "tagger.json"
WEIGHTS_FILE = "tagger.safetensors"
TOKENIZER_FILE = "tokenizer.json"


class Design(BaseModel):
    recipe: Recipe
    labels: tuple[str, ...]
    calibration: Calibration = Calibration()
    window: int
    """Subwords of text that the transformer reads at once; 0 without one."""
    features: list[str]
    dictionaries: Dictionaries
    trust: list[float]
