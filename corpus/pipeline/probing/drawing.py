"""Drawing so many minutes from a language's clips."""

from collections.abc import Mapping

from corpus.pipeline.digests import digest

FRAMES_A_SECOND = 50  # of what the probe is given


def draw(lengths: Mapping[str, int], minutes: float) -> list[str]:
    """Clip ids, from their lengths in ms: just enough to fill the time, or else all.

    They go in order of their hashes. So they come from all sessions, a smaller draw is part of a
    larger one, and a clip that comes or goes changes little.
    """
    drawn, left = [], minutes * 60_000
    for clip_id in sorted(lengths, key=digest):
        if left <= 0:
            break
        drawn.append(clip_id)
        left -= lengths[clip_id]
    return drawn


def subsampled(count: int) -> int:
    """What two convolutions of 3 leave of so many frames or bands. The first has a stride of 2."""
    return (count - 1) // 2 - 2


def has_room(text: str, ms: int) -> bool:
    """Whether the probe has a frame for each letter, and one for the language."""
    return len(text) < subsampled(ms * FRAMES_A_SECOND // 1000)
