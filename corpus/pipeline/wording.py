"""Numbers as people read them."""


def clock(ms: int) -> str:
    """1:02:03. Anything at all is at least a second."""
    minutes, seconds = divmod(max(round(ms / 1000), min(ms, 1)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def hours(ms: int) -> str:
    return f"{ms / 3_600_000:,.{2 if ms >= 360_000 or not ms else 4}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def moment(ms: int) -> str:
    """2:03.4, as a place in a recording."""
    minutes, tenths = divmod(max(ms, 0) // 100, 600)
    return f"{minutes}:{tenths / 10:04.1f}"
