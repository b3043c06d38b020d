"""A real computation on CUDA, run as a process of its own by `devices`."""

import ctypes
import sys
from importlib import metadata

import numpy as np


def load_libraries(engine: str) -> None:
    """NVIDIA's wheels put their libraries where the system's loader does not look."""
    if engine == "onnxruntime":
        import onnxruntime

        onnxruntime.preload_dlls()
        return
    for wheel in metadata.distributions(name="nvidia-cublas-cu12"):
        for stem in ("cublasLt", "cublas"):
            for file in wheel.files or ():
                if file.name in (f"lib{stem}.so.12", f"{stem}64_12.dll"):
                    ctypes.CDLL(str(file.locate()), mode=ctypes.RTLD_GLOBAL)


def _try_onnxruntime() -> None:
    import onnxruntime

    from moderator.speech.models import SEGMENTATION

    if "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        sys.exit("onnxruntime-gpu is not installed (`make gpu` installs it).")
    load_libraries("onnxruntime")
    session = onnxruntime.InferenceSession(
        SEGMENTATION.ensure() / "fp32.onnx", providers=["CUDAExecutionProvider"]
    )
    session.disable_fallback()
    if "CUDAExecutionProvider" not in session.get_providers():
        sys.exit("its CUDA libraries could not be loaded (`make gpu` installs them).")
    session.run(None, {session.get_inputs()[0].name: np.zeros((1, 80, 500), np.float32)})


def _try_ctranslate2() -> None:
    load_libraries("ctranslate2")
    from faster_whisper import WhisperModel

    from moderator.speech.models import ctranslate2_whisper

    model = WhisperModel(str(ctranslate2_whisper("tiny").ensure()), device="cuda", compute_type="auto")
    list(model.transcribe(np.zeros(16_000, np.float32), max_new_tokens=2, temperature=0)[0])


if __name__ == "__main__":
    {"onnxruntime": _try_onnxruntime, "ctranslate2": _try_ctranslate2}[sys.argv[1]]()
