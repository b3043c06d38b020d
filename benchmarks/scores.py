"""Word and speaker error rates."""

import json
from functools import cache
from pathlib import Path

import jiwer
from huggingface_hub import hf_hub_download
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate
from transformers.models.whisper.english_normalizer import EnglishTextNormalizer


@cache
def normaliser():
    spellings = Path(hf_hub_download("openai/whisper-base", "normalizer.json")).read_text()
    return EnglishTextNormalizer(json.loads(spellings))


def word_error_rate(references, texts):
    return 100 * jiwer.wer([*map(normaliser(), references)], [*map(normaliser(), texts)])


def annotation(turns):
    labels = Annotation()
    for track, (start, end, speaker) in enumerate(turns):
        labels[Segment(start, end), track] = speaker
    return labels.support()


def speaker_errors(references, guesses):
    """Percentages of the reference speech: DER, and the three kinds of error that make it up."""
    metric = DiarizationErrorRate(collar=0.5)  # pyannote's collar is both sides together.
    for reference, guess in zip(references, guesses, strict=True):
        everything = Timeline([Segment(0, max(end for _, end, _ in [*reference, *guess]))])
        metric(annotation(reference), annotation(guess), uem=everything)
    kinds = ("confusion", "missed detection", "false alarm")
    return {"DER": 100 * abs(metric)} | {kind: 100 * metric[kind] / metric["total"] for kind in kinds}
