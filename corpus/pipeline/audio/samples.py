"""Sampled sound, and the one rule that places a time in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.errors import BadFile

Samples = NDArray[np.float32]  # full scale is 1
Sample = TypeVar("Sample", bound=np.number)


class Track(Protocol):
    """Stored sound that can be read from any frame. A frame is one sample of each channel."""

    @property
    def rate(self) -> int: ...

    @property
    def channels(self) -> int: ...

    @property
    def frames(self) -> int: ...

    @property
    def codec(self) -> str: ...

    def read(self, start: int, count: int, channel: int | None) -> Samples:
        """`count` finite samples of one channel, or of the average of all."""


def to_samples(ms: int, rate: int) -> int:
    """The nearest sample to a time."""
    return (ms * rate + 500) // 1000


def to_ms(samples: int, rate: int) -> int:
    return (samples * 1000 + rate // 2) // rate


def decibels(level: float) -> float:
    """The factor by which a level in dB scales an amplitude."""
    return float(10 ** (level / 20))


def peak(samples: Samples) -> float:
    return float(max(samples.max(initial=0), -samples.min(initial=0)))


def chosen(frames: NDArray[Sample], channel: int | None) -> NDArray[Sample]:
    """From a row for each frame, a row for each channel that is to be heard."""
    return frames.T if channel is None else frames.T[channel : channel + 1]


def average(rows: NDArray[np.number], full_scale: float = 1) -> Samples:
    # Row by row, since numpy reduces interleaved channels many times more slowly.
    total: Samples = rows[0].astype(np.float32)
    for row in rows[1:]:
        total += row.astype(np.float32)

    total *= np.float32(1 / (full_scale * len(rows)))
    return total


def finite(frames: NDArray[Sample]) -> NDArray[Sample]:
    """`frames` with silence in place of values that are no sound: NaN, infinity, stray bits."""
    # Float recorders go past full scale, and some editors store floats on a 24-bit scale.
    sound = np.abs(frames) <= 2**24
    return frames if sound.all() else np.where(sound, frames, 0)


@contextmanager
def reading() -> Iterator[None]:
    """Make the system's refusal to read a recording cost that recording only."""
    try:
        yield
    except OSError as error:
        raise BadFile(f"The file cannot be read: {error.strerror or error}.") from error
