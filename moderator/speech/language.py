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

    @property
    def likeliest(self) -> str:
        return self.current or max(self._seconds, key=self._seconds.__getitem__, default="en")

    def choose(self, odds: dict[str, float], seconds: float) -> str:
        """Whisper translates what it is told is another language, so a clear sentence keeps its own."""
        best = max(odds, key=odds.__getitem__)
        heard_before = self._seconds.get(best, 0) >= SECONDS_TO_NAME
        if heard_before or not self.current:
            clear = seconds >= 1 and odds[best] >= 0.6
        else:
            clear = seconds >= 1.5 and odds[best] >= (0.85 if seconds >= 2.5 else 0.98)
        return best if clear else self.likeliest

    def count(self, odds: dict[str, float], seconds: float) -> None:
        """Call it for utterances that turned out to hold words."""
        fading = 0.5 ** (seconds / HALF_LIFE_SECONDS)
        self._seconds = {language: total * fading for language, total in self._seconds.items()}
        best = max(odds, key=odds.__getitem__)
        # One or two words sound like any language.
        if seconds >= 1.5 and odds[best] >= 0.5:
            self._seconds[best] = total = self._seconds.get(best, 0) + seconds * odds[best]
            if self.current is None:
                needed = float(SECONDS_TO_NAME)
            else:
                needed = max(SECONDS_TO_CHANGE, LEAD_TO_CHANGE * self._seconds.get(self.current, 0))
            if total >= needed:
                self.current = best
