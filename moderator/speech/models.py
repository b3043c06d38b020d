"""The published models that speech needs."""

from moderator.inference.models import Model

SEGMENTATION = Model(
    name="pyannote-segmentation-3.0",
    purpose="speech and speaker changes",
    repo="onnx-community/pyannote-segmentation-3.0",
    files=("onnx/model.onnx",),
)
VOICES = Model(
    name="wespeaker-resnet34-LM",
    purpose="voices",
    repo="Wespeaker/wespeaker-voxceleb-resnet34-LM",
    files=("voxceleb_resnet34_LM.onnx",),
)
DEFAULT_WHISPER = "base"


def whisper(name: str = DEFAULT_WHISPER) -> Model:
    """`name` is a size, such as small or large-v3-turbo, or a repository of Transformers weights."""
    repo = name if "/" in name else f"openai/whisper-{name}"
    # The built-in voice model is a layer of whisper-base, so one download serves both.
    function = "convert_with_voice_layer" if repo == f"openai/whisper-{DEFAULT_WHISPER}" else "convert"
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
        convert=f"moderator.inference.export_whisper:{function}",
    )
