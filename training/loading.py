"""Opening a trained model's folder. It needs no network and runs no code from the folder."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer

from guidelines.errors import UserError
from training.design import DESIGN_FILE, TOKENIZER_FILE, WEIGHTS_FILE, Design
from training.encoders import first_line
from training.model import NetworkTagger


def load_tagger(folder: Path, name: str) -> NetworkTagger:
    try:
        design = Design.model_validate_json((folder / DESIGN_FILE).read_bytes())
        tokenizer = Tokenizer.from_buffer((folder / TOKENIZER_FILE).read_bytes())
        weights = load_file(folder / WEIGHTS_FILE)
        if design.recipe.has_transformer:
            from transformers import AutoConfig, AutoModel

            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            base = AutoModel.from_config(config, trust_remote_code=False)  # type: ignore[no-untyped-call]
        else:
            base = weights["vectors"]
        tagger = NetworkTagger(name, design, tokenizer, base)
        tagger.committee.load_state_dict(weights)
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise UserError(
            f"{folder} does not hold a complete model: {first_line(error)}. Copy it again, or train a new one."
        ) from error
    return tagger
