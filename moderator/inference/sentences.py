"""Sentence vectors, for topics, retrieval and decisions."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from moderator.inference.models import Model
from moderator.inference.sessions import load_session

ENGLISH = Model(
    name="all-MiniLM-L6-v2",
    purpose="topics and retrieval",
    repo="Xenova/all-MiniLM-L6-v2",
    files=("onnx/model_quantized.onnx", "tokenizer.json"),
)
MULTILINGUAL = Model(
    name="paraphrase-multilingual-MiniLM-L12-v2-int8",
    purpose="topics in languages other than English",
    repo="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    files=("config.json", "model.safetensors", "tokenizer.json"),
    convert="moderator.inference.export_encoders:export_states",
)
MAX_TOKENS = 256


class SentenceEncoder:
    def __init__(self, model: Model) -> None:
        folder = model.ensure()
        self._session = load_session(folder / "onnx/model_quantized.onnx")
        self._inputs = {graph_input.name for graph_input in self._session.get_inputs()}
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        # The agenda and notes stages ask for the same turns.
        self.vector: Callable[[str], NDArray[np.float32]] = lru_cache(maxsize=4096)(self._vector)

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit row a text. Texts run singly: int8 scales are set for a whole batch, so in a batch a
        text's vector would depend on its neighbours."""
        return np.stack([self.vector(text) for text in texts])

    def _vector(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        pooled: NDArray[np.float32] = states[0].mean(axis=0)
        return pooled / np.linalg.norm(pooled)


def sentence_encoder(model: Model = ENGLISH) -> SentenceEncoder:
    """One a process for each model, whether that is named or left as the default."""
    return _encoder(model)


_encoder = cache(SentenceEncoder)
