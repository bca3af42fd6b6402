"""Pretrained models, from the Hugging Face hub or a folder."""

from typing import TYPE_CHECKING, Any

import torch

from guidelines.errors import UserError

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

LONGEST_WINDOW = 512


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def load_pretrained(name: str, auto_class: Any, **options: Any) -> tuple["PreTrainedModel", "PreTrainedTokenizerBase"]:
    """The model, as built by a class such as `AutoModel`, and its tokenizer."""
    from transformers import AutoTokenizer
    from transformers.utils import logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        model = auto_class.from_pretrained(name, dtype=torch.float32, trust_remote_code=False, **options)
        return model, AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise unavailable(name, error) from error


def unavailable(name: str, error: Exception) -> UserError:
    cause = str(error).strip().partition("\n")[0]
    return UserError(
        f"The model {name} could not be loaded: {cause}\n"
        "Check its name and the connection, or download it elsewhere and give its folder instead. "
        "To train without it, use --encoder compact (a small transformer) or --encoder fast (no transformer)."
    )


def window_size(model: "PreTrainedModel", tokenizer: "PreTrainedTokenizerBase") -> int:
    """How many subwords of text the model can read at once. Some tokenizers, MaterialsBERT's too, state no limit."""
    # RoBERTa and its kin spend two positions on padding.
    positions = getattr(model.config, "max_position_embeddings", LONGEST_WINDOW + 2) - 2
    return int(min(positions, tokenizer.model_max_length, LONGEST_WINDOW) - tokenizer.num_special_tokens_to_add())


def load_subword_vectors(name: str) -> tuple[torch.Tensor, str]:
    """A BERT model's table of input vectors and its tokenizer as JSON, without the seconds that transformers takes."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open
    from tokenizers import Tokenizer

    try:
        weights, tokenizer = (hf_hub_download(name, file) for file in ("model.safetensors", "tokenizer.json"))
    except OSError as error:
        raise unavailable(name, error) from error
    with safe_open(weights, "pt") as tensors:
        return tensors.get_tensor("embeddings.word_embeddings.weight"), Tokenizer.from_file(tokenizer).to_str()
