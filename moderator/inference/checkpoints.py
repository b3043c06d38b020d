"""Loading a T5, BART or LED checkpoint into PyTorch. Only training and conversion import this."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig, logging

from moderator.errors import UserError
from moderator.inference.adapters import describe_adapter, is_adapter

FAMILIES = ("t5", "bart", "led")
T5_TOKENS = 512

# Its notes on tied weights and on LED's padding ask nothing of the user.
logging.set_verbosity_error()
logging.disable_progress_bar()


def base_of(name: str) -> str:
    """The checkpoint that `name` is or adapts. A folder is made absolute, since adapters record it."""
    if is_adapter(Path(name)):
        return describe_adapter(Path(name))[0]
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def load_config(base: str) -> Any:
    try:
        config = AutoConfig.from_pretrained(base)
    except (OSError, ValueError) as error:
        raise UserError(f"{base} is no checkpoint's folder, and could not be fetched by name.") from error
    if config.model_type not in FAMILIES:
        raise UserError(f"{base} is a {config.model_type} model; a writer is a T5, BART or LED.")
    return config


def load_checkpoint(base: str) -> tuple[Any, Any]:
    """The model, set to decode greedily as the exported graphs do, and its tokenizer."""
    config = load_config(base)
    try:
        model = AutoModelForSeq2SeqLM.from_pretrained(base, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(base)
    except (OSError, ValueError) as error:
        raise UserError(f"The weights or the tokenizer of {base} are missing or damaged.") from error
    model.generation_config = GenerationConfig(
        decoder_start_token_id=config.decoder_start_token_id,
        eos_token_id=config.eos_token_id,
        pad_token_id=config.pad_token_id,
        suppress_tokens=first_tokens(config) or None,
    )
    return model.eval(), tokenizer


def most_tokens(config: Any) -> int:
    if config.model_type == "t5":
        return T5_TOKENS
    return int(getattr(config, "max_encoder_position_embeddings", None) or config.max_position_embeddings)


def first_tokens(config: Any) -> list[int]:
    """What every output begins with. These are never chosen again, or BART would repeat <s> without end."""
    return [] if config.model_type == "t5" else [config.bos_token_id]
