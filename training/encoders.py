"""Pretrained models, from the Hugging Face hub or a folder."""

from pickle import UnpicklingError
from typing import TYPE_CHECKING, Any

import torch
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from annotation.progress import Progress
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
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, RuntimeError, EOFError, UnpicklingError, SafetensorError) as error:
        raise _unusable(name, first_line(error)) from error
    # Given no files, transformers makes a tokenizer to which every word is unknown.
    if len(tokenizer) <= len(tokenizer.all_special_ids) or not tokenizer.is_fast:
        raise _unusable(name, "it has no tokenizer.json or vocab.txt")
    return model, tokenizer


def load_encoder(name: str) -> tuple["PreTrainedModel", Tokenizer, int]:
    """The encoder, its tokenizer and its window size."""
    from transformers import AutoModel

    loaded: Any
    loaded, tokenizer = load_pretrained(name, AutoModel, output_loading_info=True)
    encoder, details = loaded
    if encoder.config.is_encoder_decoder or encoder.main_input_name != "input_ids":
        raise _unusable(name, "it is not a text encoder such as BERT")
    if missing := sorted(key for key in details["missing_keys"] if not key.startswith("pooler.")):
        raise _unusable(name, f"its weights lack {missing[0]}")
    return encoder, tokenizer.backend_tokenizer, window_size(encoder, tokenizer)


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def _unusable(name: str, cause: str) -> UserError:
    return UserError(
        f"The model {name} could not be loaded: {cause}.\n"
        "Check its name and the connection, or download it elsewhere and give its folder instead. "
        "To train without it, use --encoder compact (a small transformer) or --encoder fast (which works offline too)."
    )


def window_size(model: "PreTrainedModel", tokenizer: "PreTrainedTokenizerBase") -> int:
    """How many subwords of text the model can read at once. Some tokenizers, MaterialsBERT's too, state no limit."""
    # RoBERTa and its kin spend two positions on padding.
    positions = getattr(model.config, "max_position_embeddings", LONGEST_WINDOW + 2) - 2
    return int(min(positions, tokenizer.model_max_length, LONGEST_WINDOW) - tokenizer.num_special_tokens_to_add())


def load_subword_vectors(name: str, progress: Progress) -> tuple[torch.Tensor, Tokenizer]:
    """A BERT model's table of input vectors and its tokenizer, without the seconds that importing transformers takes.

    `fast` is what is left to a computer that cannot download anything, so there it gets a blank table.
    """
    from huggingface_hub import hf_hub_download

    try:
        weights, tokenizer = (hf_hub_download(name, file) for file in ("model.safetensors", "tokenizer.json"))
    except OSError as error:
        progress.note(
            f"Warning: the word vectors of {name} could not be downloaded: {first_line(error)}. "
            "This model learns without them and will be a little less accurate. Train again once connected."
        )
        return torch.zeros(1, 1), Tokenizer(WordLevel({"": 0}, unk_token=""))
    with safe_open(weights, "pt") as tensors:
        return tensors.get_tensor("embeddings.word_embeddings.weight"), Tokenizer.from_file(tokenizer)


def load_with_head(name: str, auto_class: Any) -> tuple["PreTrainedModel", "PreTrainedTokenizerBase", set[str]]:
    """As `load_pretrained`, with the names of the weights that the checkpoint lacks and that are therefore random."""
    loaded: Any
    loaded, tokenizer = load_pretrained(name, auto_class, output_loading_info=True)
    model, details = loaded
    return model.to(best_device()), tokenizer, set(details["missing_keys"])
