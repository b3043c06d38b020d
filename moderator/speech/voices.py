"""Voice prints: a vector for each couple of seconds that someone spoke alone."""

from functools import cache
from pathlib import Path
from typing import Protocol

import kaldi_native_fbank
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray

from moderator.audio import RATE, Samples
from moderator.errors import UserError
from moderator.inference.models import ModelUnavailableError
from moderator.inference.sessions import load_session, onnx_on_cuda
from moderator.paths import bundled
from moderator.speech.models import VOICES, onnx_whisper

Vectors = NDArray[np.float32]
PIECE_SECONDS = 2.0
SHORTEST_SECONDS = 0.3
SECONDS_TO_SPLIT = 1.4


class VoiceModel(Protocol):
    name: str

    def embed(self, pieces: Samples) -> Vectors:
        """A row of numbers for each row of sound."""


class FilterbankVoices:
    """Any ONNX model with WeSpeaker's interface: `feats` [batch, frames, 80] in, embeddings out."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._session = load_session(path, cuda=onnx_on_cuda())
        if [given.name for given in self._session.get_inputs()] != ["feats"]:
            raise UserError(f"{path} is not a voice model: its one input must be called feats.")
        self._options = kaldi_native_fbank.FbankOptions()
        self._options.frame_opts.dither = 0
        self._options.frame_opts.window_type = "hamming"
        self._options.mel_opts.num_bins = 80

    def embed(self, pieces: Samples) -> Vectors:
        outputs = [self._session.run(None, {"feats": self.features(piece)[None]}) for piece in pieces]
        return np.stack([output[-1].ravel() for output in outputs])

    def features(self, sound: Samples) -> Vectors:
        bank = kaldi_native_fbank.OnlineFbank(self._options)
        bank.accept_waveform(RATE, (sound * 32768).tolist())
        bank.input_finished()
        rows: Vectors = np.array([bank.get_frame(i) for i in range(bank.num_frames_ready)], np.float32)
        rows -= rows.mean(axis=0)
        return rows


class WhisperStatistics:
    """What Whisper's first encoder layer makes of a sound, pooled over time."""

    def __init__(self) -> None:
        self._session = load_session(onnx_whisper("base").ensure() / "first_layer.onnx", cuda=onnx_on_cuda())
        self._mel = FeatureExtractor()

    def __call__(self, pieces: Samples) -> Vectors:
        # At one level, so that leaning towards the microphone does not make a new speaker.
        levelled = 0.05 * pieces / (pieces.std(axis=1, keepdims=True) + 1e-7)
        mel = np.stack([self._mel(piece, padding=0) for piece in levelled]).astype(np.float32)
        pooled: Vectors = self._session.run(None, {"mel": mel})[0]
        return pooled


class BuiltInVoices:
    name = "built-in"

    def __init__(self) -> None:
        self._statistics = WhisperStatistics()
        with np.load(bundled("models/voices/head.npz")) as head:
            self._mean, self._projection = head["mean"], head["projection"].astype(np.float32)

    def embed(self, pieces: Samples) -> Vectors:
        projected: Vectors = (self._statistics(pieces) - self._mean) @ self._projection
        return projected


@cache
def voice_model(path: Path | None = None) -> VoiceModel:
    """The model at `path`; else the default; else, where that could not be fetched, the built-in one."""
    if path:
        return FilterbankVoices(path)
    # One failed try is enough: meetings must not wait on the network. `moderator models fetch` tries again.
    if VOICES.folder.is_dir() or not VOICES.tried:
        try:
            return FilterbankVoices(VOICES.ensure() / VOICES.files[0])
        except ModelUnavailableError:
            pass
    return BuiltInVoices()


def voice_prints(model: VoiceModel, alone: Samples) -> Vectors | None:
    """Unit vectors for equal pieces of one speaker's sound, unless there is too little of it."""
    if len(alone) < SHORTEST_SECONDS * RATE:
        return None
    # Two pieces of one utterance show how much a voice varies, so even a short one is split.
    count = 1 if len(alone) < SECONDS_TO_SPLIT * RATE else max(2, round(len(alone) / RATE / PIECE_SECONDS))
    vectors = model.embed(alone[: len(alone) // count * count].reshape(count, -1))
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit if np.isfinite(unit).all() else None
