"""Making an LED of a BART, as Beltagy et al. (2020) did: windowed attention, and positions repeated."""

import re
from pathlib import Path

import torch
from transformers import LEDConfig, LEDForConditionalGeneration

from moderator.errors import UserError
from moderator.inference.checkpoints import load_checkpoint

_SHARED_SETTINGS = (
    "vocab_size d_model encoder_layers decoder_layers encoder_attention_heads decoder_attention_heads"
    " encoder_ffn_dim decoder_ffn_dim activation_function pad_token_id bos_token_id eos_token_id"
    " decoder_start_token_id"
)
_PROJECTIONS = {"q": "query", "k": "key", "v": "value"}


def lengthen(name: str, out: Path, tokens: int, window: int) -> None:
    bart, tokenizer = load_checkpoint(name)
    if bart.config.model_type != "bart" or bart.config.scale_embedding:
        raise UserError(f"{name} is not a plain BART, so it cannot be made an LED.")
    config = LEDConfig(
        **{setting: getattr(bart.config, setting) for setting in _SHARED_SETTINGS.split()},
        # transformers pads an input to a whole number of windows.
        max_encoder_position_embeddings=-(-tokens // window) * window,
        max_decoder_position_embeddings=bart.config.max_position_embeddings,
        attention_window=window,
    )
    weights = {}
    for key, weight in bart.state_dict().items():
        key = key.replace("model.", "led.", 1)
        if key.endswith("embed_positions.weight"):
            weight = weight[bart.get_encoder().embed_positions.offset :]
            if ".encoder." in key:
                weight = weight[torch.arange(config.max_encoder_position_embeddings) % len(weight)]
        elif found := re.fullmatch(r"(led\.encoder\..*\.self_attn)\.(\w+)_proj\.(\w+)", key):
            layer, projection, part = found.groups()
            key = f"{layer}.output.{part}"
            if own := _PROJECTIONS.get(projection):
                key = f"{layer}.longformer_self_attn.{own}.{part}"
                weights[f"{layer}.longformer_self_attn.{own}_global.{part}"] = weight.clone()
        weights[key] = weight
    with torch.device("meta"):
        led = LEDForConditionalGeneration(config)
    led.load_state_dict(weights, assign=True)
    led.tie_weights()
    led.save_pretrained(out)
    tokenizer.model_max_length = config.max_encoder_position_embeddings
    tokenizer.save_pretrained(out)
