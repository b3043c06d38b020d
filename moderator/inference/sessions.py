"""ONNX Runtime sessions, loaded once a process."""

import threading
from collections import defaultdict
from functools import cache
from pathlib import Path

import onnxruntime

from moderator.errors import UserError
from moderator.inference.devices import device_for

# Windows builds report usage to Microsoft unless told not to.
onnxruntime.disable_telemetry_events()

_loading: dict[Path, threading.Lock] = defaultdict(threading.Lock)


def onnx_on_cuda() -> bool:
    return device_for("onnxruntime").cuda


def load_session(path: Path, threads: int = 1, cuda: bool = False) -> onnxruntime.InferenceSession:
    # Meetings that start together must not load a copy each.
    with _loading[path]:
        return _session(path, threads, cuda)


@cache
def _session(path: Path, threads: int, cuda: bool) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Idle threads that spin would take the core that speech recognition needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    providers = ["CUDAExecutionProvider", "CPUExecutionProvider"] if cuda else ["CPUExecutionProvider"]
    try:
        return onnxruntime.InferenceSession(path, options, providers=providers)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise UserError(f"{path} is missing, damaged or not an ONNX model.") from error
