"""Which language a meeting is in, and which to hear each utterance in."""

HALF_LIFE_SECONDS = 20
SECONDS_TO_NAME = 3
SECONDS_TO_CHANGE = 8
LEAD_TO_CHANGE = 1.5


class LanguageTracker:
    """Counts seconds of speech for each language, and forgets them, so an opening never decides for good."""

    def __init__(self, current: str | None = None) -> None:
        self.current = current
        self._seconds = {current: float(SECONDS_TO_CHANGE)} if current else {}

    def choose(self, odds: dict[str, float], seconds: float) -> str:
        """Whisper translates what it is told is another language, so a clear sentence keeps its own."""
        best = max(odds, key=odds.__getitem__)
        return best if self._is_clear(best, odds[best], seconds) else self.current or "en"

    def count(self, odds: dict[str, float], seconds: float) -> None:
        """Call it for utterances that turned out to hold words."""
        fading = 0.5 ** (seconds / HALF_LIFE_SECONDS)
        self._seconds = {language: total * fading for language, total in self._seconds.items()}
        best = max(odds, key=odds.__getitem__)
        if self._is_clear(best, odds[best], seconds):
            self._seconds[best] = total = self._seconds.get(best, 0) + seconds * odds[best]
            if self.current is None:
                needed = float(SECONDS_TO_NAME)
            else:
                needed = max(SECONDS_TO_CHANGE, LEAD_TO_CHANGE * self._seconds.get(self.current, 0))
            if total >= needed:
                self.current = best

    def _is_clear(self, language: str, odds: float, seconds: float) -> bool:
        # One or two words sound like any language.
        if seconds < (1.5 if self.current else 1):
            return False
        if language == "en" or self._seconds.get(language, 0) >= SECONDS_TO_NAME:
            return odds >= (0.6 if seconds >= 2.5 or not self.current else 0.98)
        # Whisper often takes accented English for the speaker's own language, though less surely.
        return odds >= (0.9 if seconds >= 2.5 else 0.97)
