"""Reading the public corpora that training and the benchmarks use."""

import gzip
import json
import re
from pathlib import Path
from typing import Any

# The pace given to talk that has no times.
WORDS_A_SECOND = 2.5
# AMI's validation meetings, which QMSum files under train.
HELD_OUT_SERIES = ("ES2003", "IS1008", "TS3006")


def read_records(path: Path) -> list[dict[str, Any]]:
    """A JSON Lines file, gzipped or not."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def is_held_out(record: dict[str, Any]) -> bool:
    return str(record.get("id", "")).startswith(HELD_OUT_SERIES)


def plain_text(text: str) -> str:
    """As a recogniser would write it: no {vocalsound} tags, T_V_ as TV, no space before a stop."""
    text = re.sub(r"\{\w+\}", " ", text)
    text = re.sub(r"\b(?:[A-Za-z]_)+", lambda spelt: spelt[0].replace("_", "").upper(), text)
    return " ".join(re.sub(r"\s+([.,?!;:]|'(?:s|m|re|ve|ll|d)\b|n't\b)", r"\1", text).split())
