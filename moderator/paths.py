"""Where meetings, models and bundled files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent


def meetings_home() -> Path:
    default = platformdirs.user_data_path("moderator", appauthor=False) / "meetings"
    return Path(os.environ.get("MODERATOR_HOME") or default).expanduser()


def models_home() -> Path:
    default = platformdirs.user_cache_path("moderator", appauthor=False) / "models"
    return Path(os.environ.get("MODERATOR_MODELS") or default).expanduser()


def bundled(relative: str) -> Path:
    """A file under models/ or examples/: inside the package in a wheel, beside it in a checkout."""
    installed = _PACKAGE / "bundled" / relative
    return installed if installed.exists() else _PACKAGE.parent / relative
