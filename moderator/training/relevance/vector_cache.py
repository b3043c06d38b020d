"""Sentence vectors kept on disk, since encoding is most of the cost of training and measuring."""

import sqlite3
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moderator.inference.models import Model
from moderator.inference.sentences import ENGLISH, sentence_encoder


def cache_vectors(folder: Path, model: Model = ENGLISH) -> None:
    """From now on this process's encoder for `model` looks in `folder` first, and adds to it."""
    folder.mkdir(parents=True, exist_ok=True)
    store = sqlite3.connect(folder / f"{model.name}.sqlite", isolation_level=None, timeout=60)
    store.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
        " CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)"
    )
    encoder = sentence_encoder(model)
    encode = encoder.vector

    def vector(text: str) -> NDArray[np.float32]:
        if row := store.execute("SELECT vector FROM vectors WHERE text = ?", (text,)).fetchone():
            return np.frombuffer(row[0], dtype=np.float32)
        made = encode(text)
        store.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", (text, made.tobytes()))
        return made

    encoder.vector = vector
