"""Minutes, subtitles and the terminal views."""
