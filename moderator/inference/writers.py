"""What a folder given as `--writer` holds: an adapter, a whole checkpoint, or exported graphs."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from moderator.annotator.language_model import annotator_model
from moderator.errors import UserError
from moderator.inference.adapters import describe_adapter, is_adapter
from moderator.inference.models import Model
from moderator.inference.sessions import onnx_on_cuda
from moderator.inference.text_encoders import CHECKPOINT_FILES
from moderator.paths import bundled

Task = Literal["lines", "summaries"]

CARD = "training.json"
GRAPHS = "writer.json"
SHIPPED = bundled("models/writer")
SHIPPED_BASE = "google/flan-t5-base"
_PUBLISHED_DIALOGLED = re.compile(r"DialogLED-(?:base-16384|large-5120)(?:/snapshots/\w+)?/?$", re.I)


class Card(BaseModel, frozen=True):
    """How a writer was trained, and so what input it expects."""

    task: Task = "lines"
    # The most tokens that it reads, where that is less than the model could.
    tokens: int | None = None
    # Whether its input starts by naming what is wanted. Other people's checkpoints get the talk alone.
    prompted: bool = True
    buffer: bool = False
    annotator: str | None = None
    tuned: bool = True


@dataclass(frozen=True)
class _Exported(Model):
    @property
    def folder(self) -> Path:
        return Path(self.repo)


def card_of(writer: str | Path) -> Card:
    """`writer` is a folder or a repository."""
    path = Path(writer) / CARD
    if path.is_file():
        try:
            return Card.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise UserError(f"{path} is damaged.") from error
    if _PUBLISHED_DIALOGLED.search(Path(writer).as_posix()):
        return Card(task="summaries", prompted=False, tuned=False)
    return Card(task="summaries", prompted=False) if is_checkpoint(Path(writer)) else Card()


def is_checkpoint(folder: Path) -> bool:
    return (folder / "config.json").is_file()


def untuned_warning(writer: str | Path) -> str:
    return (
        f"{writer} is only pre-trained, so it echoes the talk instead of summarising it;"
        f" tune it first with `moderator train writer DATA --base {writer} --out DIR`."
    )


def line_writer(folder: Path | None = None) -> Model:
    """The model that writes a line from its evidence. Beside a summariser, the shipped one does."""
    return model_of(folder if folder and card_of(folder).task == "lines" else SHIPPED)


def summariser_models(folder: Path | None) -> list[Model]:
    """What `folder` needs besides a line writer."""
    if not folder:
        return []
    card = card_of(folder)
    models = [model_of(folder)] if card.task == "summaries" else []
    return [*models, annotator_model(card.annotator)] if card.annotator else models


def model_of(folder: Path) -> Model:
    purpose = "writing the minutes"
    if (folder / GRAPHS).is_file():
        return _Exported(folder.name, purpose, str(folder.resolve()), files=())
    if is_adapter(folder):
        repo, digest = describe_adapter(folder)
    elif is_checkpoint(folder):
        repo, digest = str(folder), _stamp(folder)
    elif not card_of(folder).tuned:
        raise UserError(untuned_warning(folder))
    else:
        raise UserError(f"{folder} is not a folder made by `moderator train` or `moderator models export`.")
    precision = "fp16" if onnx_on_cuda() else "int8"
    return Model(
        name=f"writer-{digest}-{precision}",
        purpose=purpose,
        repo=repo,
        # Fetched this way, the shipped writer's gigabyte is not kept once it is converted.
        files=CHECKPOINT_FILES if repo == SHIPPED_BASE else (),
        convert="moderator.inference.export_writer:convert",
        arguments=(precision, str(folder.resolve())),
    )


def _stamp(folder: Path) -> str:
    """Changes when the files do. Reading gigabytes for a digest would delay every meeting."""
    files = sorted(filter(Path.is_file, folder.resolve().iterdir()))
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:10]
