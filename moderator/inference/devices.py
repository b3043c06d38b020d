"""Whether each engine can use CUDA. A CUDA fault aborts the process, so another process finds out."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

Engine = Literal["onnxruntime", "ctranslate2"]
ENGINES: tuple[Engine, ...] = get_args(Engine)


@dataclass(frozen=True)
class Device:
    cuda: bool
    problem: str | None = None


def device_problems() -> dict[Engine, str]:
    return {engine: problem for engine in ENGINES if (problem := device_for(engine).problem)}


@cache
def device_for(engine: Engine) -> Device:
    if os.environ.get("MODERATOR_DEVICE") == "cpu" or not shutil.which("nvidia-smi"):
        return Device(cuda=False)
    command = [sys.executable, "-m", "moderator.inference.cuda", engine]
    try:
        probe = subprocess.run(command, capture_output=True, text=True, timeout=600)
    except subprocess.TimeoutExpired:
        return Device(cuda=False, problem="its CUDA test did not finish")
    if probe.returncode:
        return Device(
            cuda=False, problem=(probe.stderr.strip().splitlines() or ["its CUDA test crashed"])[-1]
        )
    from moderator.inference.cuda import load_libraries

    load_libraries(engine)
    return Device(cuda=True)
