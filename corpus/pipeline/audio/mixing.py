"""Notice when averaging a recording's channels would harm its speech."""

from collections.abc import Callable

import numpy as np

from corpus.pipeline.audio.samples import Samples, decibels

_WINDOW_SECONDS = 0.25
_FIRST_LOOK, _SECOND_LOOK = 12, 240  # windows

_DEAD_BELOW_DB = -40  # a live microphone in the same room picks up more than this
_CANCELLED = 0.5  # of the power that unrelated channels keep when added

# Given a start and a length in seconds, a row of samples for each channel.
Window = Callable[[float, float], Samples]


def mix_channel(window: Window, seconds: float, channels: int) -> int | None:
    """The channel to use alone, or None where the channels may be averaged."""
    if channels == 1 or _judge(window, seconds, _FIRST_LOOK) is None:
        return None

    # Leaving out a channel could lose a speaker who says little, so it takes a longer look.
    return _judge(window, seconds, _SECOND_LOOK)


def _judge(window: Window, seconds: float, count: int) -> int | None:
    count = min(count, int(seconds / _WINDOW_SECONDS) + 1)
    windows = (window(seconds * index / count, _WINDOW_SECONDS) for index in range(count))
    covariances = np.array([np.cov(rows) for rows in windows if rows.shape[1] > 1])
    if not covariances.any():
        return None

    loudest_power = covariances.diagonal(axis1=1, axis2=2).max(axis=0)
    live = loudest_power > loudest_power.max() * decibels(_DEAD_BELOW_DB) ** 2
    total = covariances.sum(axis=0)

    if live.sum() == 1 or total.sum() < _CANCELLED * total.trace():
        return int(total.diagonal().argmax())
    return None
