"""The small BERT-like models behind the notes: what a sentence does, what answers what, what follows."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from moderator.inference.adapters import describe_adapter
from moderator.inference.models import Model
from moderator.inference.sessions import load_session

CHECKPOINT_FILES = ("config.json", "model.safetensors", "tokenizer.json")
MAX_TOKENS = 256
# The middle of an entailment model knows more about what a sentence does than its top, and is cheaper.
TAGGER_LAYERS = 4

RERANKER = Model(
    name="ms-marco-MiniLM-L6-v2-int8",
    purpose="finding answers",
    repo="cross-encoder/ms-marco-MiniLM-L6-v2",
    files=CHECKPOINT_FILES,
    convert="moderator.inference.export_encoders:export_classifier",
)
ENTAILMENT = Model(
    name="nli-MiniLM2-L6-H768-int8",
    purpose="checking the minutes",
    repo="cross-encoder/nli-MiniLM2-L6-H768",
    files=CHECKPOINT_FILES,
    convert="moderator.inference.export_encoders:export_classifier",
)


def adapted_encoder(adapter: Path) -> Model:
    repo, digest = describe_adapter(adapter)
    return Model(
        name=f"decisions-{digest}",
        purpose="decisions and actions",
        repo=repo,
        files=CHECKPOINT_FILES,
        convert="moderator.inference.export_encoders:export_pooled",
        arguments=(str(adapter.resolve()), str(TAGGER_LAYERS)),
    )


class TextEncoder:
    def __init__(self, model: Model) -> None:
        folder = model.ensure()
        self._session = load_session(folder / "model.onnx")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def __call__(self, text: str, second: str | None = None) -> NDArray[np.float32]:
        encoded = self._tokenizer.encode(text, second)
        feed = {"ids": np.array([encoded.ids], np.int64), "types": np.array([encoded.type_ids], np.int64)}
        output: NDArray[np.float32] = self._session.run(None, feed)[0][0]
        return output


@cache
def text_encoder(model: Model) -> TextEncoder:
    return TextEncoder(model)


def softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: NDArray[np.float32] = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def inference(premise: str, claim: str) -> tuple[float, float]:
    """How likely it is that `claim` follows from `premise`, and that it contradicts it."""
    contradicts, follows, _ = softmax(text_encoder(ENTAILMENT)(premise, claim))
    return float(follows), float(contradicts)
