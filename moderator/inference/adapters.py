"""Folders that hold a LoRA adapter, as peft writes them."""

import hashlib
import json
from functools import cache
from pathlib import Path

from moderator.errors import UserError

CONFIG = "adapter_config.json"
WEIGHTS = "adapter_model.safetensors"


def is_adapter(folder: Path) -> bool:
    return (folder / CONFIG).is_file()


@cache
def describe_adapter(folder: Path) -> tuple[str, str]:
    """The repository of the model that it adapts, and a digest of its weights."""
    try:
        config = json.loads((folder / CONFIG).read_text(encoding="utf-8"))
        digest = hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()[:10]
        return str(config["base_model_name_or_path"]), digest
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{folder} is not a folder made by `moderator train`.") from error
