"""The languages that a meeting can be fixed to."""

import re

from moderator.errors import UserError


def language_code(typed: str) -> str:
    """Whisper's code for de, DE or de-AT."""
    from faster_whisper.tokenizer import _LANGUAGE_CODES

    code = re.split("[-_]", typed.strip().lower())[0]
    if code not in _LANGUAGE_CODES:
        raise UserError(f'"{typed}" is not a language code that Whisper knows; use one such as en, de or ja.')
    return code
