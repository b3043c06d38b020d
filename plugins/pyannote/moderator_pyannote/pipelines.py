"""pyannote's pipeline, on published weights or on the ONNX models that moderator already has."""

import numpy as np
import torch
from pyannote.audio import Model, Pipeline
from pyannote.audio.core.plda import PLDA
from pyannote.audio.core.task import Problem, Resolution, Specifications
from pyannote.audio.models.segmentation import PyanNet
from pyannote.audio.pipelines import SpeakerDiarization

from moderator.audio import RATE, Samples
from moderator.errors import UserError
from moderator.inference.sessions import load_session
from moderator.speech.models import SEGMENTATION
from moderator.speech.voices import BuiltInVoices, Vectors, VoiceModel, voice_model, voice_prints
from moderator_pyannote import Settings

WINDOW_SECONDS = 10.0
# pyannote's own step is 0.1 of a window, with clusters of 12. This is as much speech, for less work.
STEP, SMALLEST_CLUSTER = 0.25, 5
# The first is what pyannote publishes for WeSpeaker's voice prints.
CLUSTERING = {"method": "centroid", "threshold": 0.7046}
BUILT_IN_CLUSTERING = {"method": "average", "threshold": 0.33}
SHORTEST_SAMPLES = RATE // 2


def counts_speakers_well(settings: Settings) -> bool:
    """Left to count them, the built-in voice model joins similar voices, and splits varied ones."""
    return bool(settings.pipeline or settings.speakers) or not isinstance(
        voice_model(settings.speaker_model), BuiltInVoices
    )


def load_pipeline(settings: Settings) -> Pipeline:
    if not settings.pipeline:
        return _from_own_models(voice_model(settings.speaker_model))
    try:
        pipeline = Pipeline.from_pretrained(settings.pipeline)
    except OSError, ValueError:
        pipeline = None
    if pipeline is None:
        raise UserError(f"{settings.pipeline} could not be loaded; a gated pipeline needs HF_TOKEN")
    return pipeline.to(torch.device("cuda" if torch.cuda.is_available() else "cpu"))


def _from_own_models(voices: VoiceModel) -> Pipeline:
    pipeline = SpeakerDiarization(
        segmentation=_Segmentation(),
        segmentation_step=STEP,
        embedding=_Voices(voices),
        embedding_exclude_overlap=True,
        clustering="AgglomerativeClustering",
        # This clustering never uses one, but with none given the class would fetch a gated one.
        plda=PLDA.__new__(PLDA),
    )
    method = BUILT_IN_CLUSTERING if isinstance(voices, BuiltInVoices) else CLUSTERING
    clustering = method | {"min_cluster_size": SMALLEST_CLUSTER}
    return pipeline.instantiate({"segmentation": {"min_duration_off": 0.0}, "clustering": clustering})


class _Segmentation(PyanNet):  # type: ignore[misc]
    """segmentation-3.0. The class knows its frames' timing, and the ONNX export holds its weights."""

    def __init__(self) -> None:
        super().__init__()
        self._session = load_session(SEGMENTATION.ensure() / "whole.onnx")
        self.specifications = Specifications(
            Problem.MONO_LABEL_CLASSIFICATION,
            Resolution.FRAME,
            WINDOW_SECONDS,
            classes=["first", "second", "third"],
            powerset_max_classes=2,
            permutation_invariant=True,
        )

    def forward(self, waveforms: torch.Tensor) -> torch.Tensor:
        return torch.from_numpy(self._session.run(None, {"input_values": waveforms.numpy()})[0])


class _Voices(Model):  # type: ignore[misc]
    def __init__(self, voices: VoiceModel) -> None:
        super().__init__()
        self._voices = voices
        self.dimension = voices.embed(np.ones((1, RATE), np.float32)).shape[1]

    def forward(self, waveforms: torch.Tensor, weights: torch.Tensor | None = None) -> torch.Tensor:
        """`weights` marks one speaker's frames. The pipeline passes over a print that is not a number."""
        prints = np.full((len(waveforms), self.dimension), np.nan, np.float32)
        for row, sound in enumerate(waveforms[:, 0].numpy()):
            if weights is not None:
                frames = weights[row].numpy()
                sound = sound[frames[np.arange(len(sound)) * len(frames) // len(sound)] > 0.5]
            elif len(sound) < SHORTEST_SAMPLES:
                # That is how the pipeline finds the least that a model can take.
                raise ValueError("Too short for a voice print.")
            if len(sound) >= SHORTEST_SAMPLES and (pieces := self._pieces(sound)) is not None:
                prints[row] = pieces.mean(axis=0)
        return torch.from_numpy(prints)

    def _pieces(self, sound: Samples) -> Vectors | None:
        # The built-in model knows only pieces of a couple of seconds.
        if isinstance(self._voices, BuiltInVoices):
            return voice_prints(self._voices, sound)
        return self._voices.embed(sound[None])
