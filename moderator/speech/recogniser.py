"""The words of an utterance, with Whisper's inventions kept out."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from moderator.audio import Samples
from moderator.speech.settings import SpeechSettings
from moderator.speech.whisper import Encoded, Reading, Whisper, load_whisper

# A phrase four times running, or one word eight times. People do say "no, no, no".
_LOOP = re.compile(
    r"\b(\w+(?:\W+\w+){1,9}?)(?:\W+\1\b){3,}|\b(\w+)(?:\W+\2\b){7,}|([^\W\d]{1,12}?)\3{9,}", re.I
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_FILLERS = re.compile(
    r"\b(?:[mh]+|u+[hm]+|huh|[aoe]h+|erm?|ha(?:ha)*|ye[ap]h?|yes|yup|no|ok(?:ay)?|(?:al)?right|sure|ja|oui)\b|\W",
    re.I,
)
LEAST_CONFIDENCE = -1.5
# Half as fast again as very fast speech.
MOST_LETTERS_A_SECOND = 28
BEAM = 5


class Recogniser:
    def __init__(self, whisper: Whisper) -> None:
        self.whisper = whisper
        self._vocabulary: dict[str, str] = {}

    def expect(self, phrases: Iterable[str]) -> None:
        """Names and agenda text. Only words that Whisper might misspell are worth a place in the prompt."""
        words = (word for phrase in phrases for word in _WORD.findall(phrase))
        self._vocabulary = {word.lower(): word for word in words if not self.whisper.is_everyday(word)}

    def transcribe(self, sound: Samples, language: str | None) -> str:
        encoded = self.whisper.encode(sound)
        if not language:
            odds = self.whisper.language_odds(encoded)
            language = max(odds, key=odds.__getitem__)
        return self.words(sound, encoded, language)

    def words(self, sound: Samples, encoded: Encoded, language: str) -> str:
        reading = self.whisper.read(encoded, language, beam=BEAM)
        if _is_noise(reading):
            return ""
        if not reading.finished or _LOOP.search(reading.text) or _too_fast(reading.text, encoded):
            # Loops come from short windows, so this once pay for the full one.
            reading = self.whisper.read(self.whisper.encode(sound, full_window=True), language, beam=BEAM)
            text = _without_loops(reading.text)
            return "" if _is_noise(reading) or _too_fast(text, encoded) else text
        return self._primed(reading.text, encoded, language)

    def provisional(self, encoded: Encoded, language: str, so_far: str) -> str:
        # The last words shown were heard cut short.
        reading = self.whisper.read(encoded, language, guess=" ".join(so_far.split()[:-2]))
        return "" if _is_noise(reading) else _without_loops(reading.text).rstrip(".")

    def _primed(self, plain: str, encoded: Encoded, language: str) -> str:
        """Listen again with the vocabulary in mind. That may respell words heard without it, and nothing
        more, so the prompt cannot leak into the text."""
        if not self._vocabulary or not any(map(self._may_be_misheard, _WORD.finditer(plain))):
            return plain
        primed = self.whisper.read(encoded, language, f"Glossary: {', '.join(self._vocabulary.values())}.")
        old, new = plain.split(), primed.text.split()
        edits = SequenceMatcher(None, [*map(_letters, old)], [*map(_letters, new)], autojunk=False)
        for edit, old_start, old_end, new_start, new_end in reversed(edits.get_opcodes()):
            before, after = " ".join(old[old_start:old_end]), " ".join(new[new_start:new_end])
            if (
                edit == "replace"
                and new_end - new_start <= min(3, old_end - old_start + 1)
                and any(word.lower() in self._vocabulary for word in _WORD.findall(after))
                and self._sound_alike(before, after)
            ):
                old[old_start:old_end] = new[new_start:new_end]
        return " ".join(old)

    def _sound_alike(self, heard: str, expected: str) -> bool:
        # A name that Whisper has guessed at may share little but its first letter with the real one.
        guessed = heard[:1] == expected[:1].upper() and not self.whisper.is_everyday(_letters(heard))
        return guessed or SequenceMatcher(None, _letters(heard), _letters(expected)).ratio() >= 0.55

    def _may_be_misheard(self, word: re.Match[str]) -> bool:
        mid_sentence_name = word[0].istitle() and word.string[: word.start()].rstrip()[-1:] not in ".?!"
        unusual = mid_sentence_name or not self.whisper.is_everyday(word[0])
        if not unusual or word[0].lower() in self._vocabulary:
            return False
        return any(self._sound_alike(word[0], expected) for expected in self._vocabulary)


def load_recogniser(settings: SpeechSettings) -> Recogniser:
    return Recogniser(load_whisper(settings.whisper))


def is_substantial(text: str) -> bool:
    """More than the noises that listeners make."""
    return len(_FILLERS.sub("", text)) >= 7


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def _is_noise(reading: Reading) -> bool:
    doubtful = reading.no_speech > 0.5 and reading.confidence < -0.8
    return doubtful or reading.confidence < LEAST_CONFIDENCE or not _letters(reading.text)


def _too_fast(text: str, encoded: Encoded) -> bool:
    return len(_letters(text)) > MOST_LETTERS_A_SECOND * encoded.seconds + 5


def _without_loops(text: str) -> str:
    return _LOOP.sub(lambda loop: loop[1] or loop[2] or loop[3], text)
