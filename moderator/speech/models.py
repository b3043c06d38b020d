"""The published models that speech needs."""

from moderator.inference.devices import device_for
from moderator.inference.models import Model
from moderator.scheduling import CORES

SEGMENTATION = Model(
    name="pyannote-segmentation-3.0-split",
    purpose="speech and speaker changes",
    repo="onnx-community/pyannote-segmentation-3.0",
    files=("onnx/model.onnx",),
    convert="moderator.inference.export_segmentation:convert",
)
VOICES = Model(
    name="wespeaker-resnet34-LM",
    purpose="voices",
    repo="Wespeaker/wespeaker-voxceleb-resnet34-LM",
    files=("voxceleb_resnet34_LM.onnx",),
)
# whisper-small takes about three times as long over a turn, and needs threads to get it out as soon.
CORES_FOR_SMALL = 8
_SIZES_AS_ONNX = ("tiny", "base", "small")


def largest_that_keeps_up() -> str:
    if device_for("ctranslate2").cuda:
        return "large-v3-turbo"
    return "small" if CORES >= CORES_FOR_SMALL else "base"


def whisper(name: str) -> Model:
    """`name` is auto, a size such as small or large-v3-turbo, or a repository of Transformers weights."""
    name = largest_that_keeps_up() if name == "auto" else name
    on_cpu = not device_for("ctranslate2").cuda
    return onnx_whisper(name) if on_cpu and name in _SIZES_AS_ONNX else ctranslate2_whisper(name)


def onnx_whisper(size: str) -> Model:
    files = ("config.json", "tokenizer.json", "model.safetensors")
    convert = "moderator.inference.export_whisper:to_onnx"
    return Model(f"whisper-{size}-onnx", "words", f"openai/whisper-{size}", files, convert)


def ctranslate2_whisper(name: str) -> Model:
    repo = name if "/" in name else f"openai/whisper-{name}"
    return Model(
        name=repo.removeprefix("openai/").replace("/", "--"),
        purpose="words",
        repo=repo,
        files=(
            "config.json",
            "generation_config.json",
            "preprocessor_config.json",
            "tokenizer.json",
            "tokenizer_config.json",
            "model.safetensors",
        ),
        convert="moderator.inference.export_whisper:for_faster_whisper",
    )
