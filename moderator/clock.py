"""Meeting time as people read it."""


def timestamp(seconds: float) -> str:
    """75 is 1:15, and 3675 is 1:01:15."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
