"""The transcript as WebVTT or SubRip."""

import html
import re

from moderator.events import Turn
from moderator.meeting import Meeting
from moderator.outputs.text import in_time_order, one_line

# SubRip has no escapes, so what players would take for tags, styles or times is swapped for a look-alike.
_SRT_MARKUP = str.maketrans("<>{}\\", "‹›｛｝＼")
_SRT_TIME_COLON = re.compile(r"(?<=\d):(?=\d+:\d+[,.]\d)")


def to_vtt(meeting: Meeting) -> str:
    def escaped(text: str) -> str:
        return html.escape(one_line(text), quote=False)

    cues = (
        f"{turn.id}\n{_timing(turn, '.')}\n<v {escaped(turn.speaker)}>{escaped(turn.text)}</v>\n"
        for turn in in_time_order(meeting)
    )
    return "\n".join(["WEBVTT\n", *cues])


def to_srt(meeting: Meeting) -> str:
    return "\n".join(
        f"{number}\n{_timing(turn, ',')}\n{_srt_text(turn)}\n"
        for number, turn in enumerate(in_time_order(meeting), start=1)
    )


def _srt_text(turn: Turn) -> str:
    return _SRT_TIME_COLON.sub("∶", one_line(f"{turn.speaker}: {turn.text}").translate(_SRT_MARKUP))


def _timing(turn: Turn, point: str) -> str:
    start = round(turn.start * 1000)
    # A cue must last for some time.
    end = max(round(turn.end * 1000), start + 1)
    return " --> ".join(
        f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{point}{ms % 1000:03}"
        for ms in (start, end)
    )
