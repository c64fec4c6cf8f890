"""How segments are spread over four measures, in bins that can be added up and taken away."""

import struct
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

BINS = 15  # for each measure, so that a 64-bit number can say which bins are in use


class Range(NamedTuple):
    """From `least` up to, and not including, `below`."""

    least: float | None = None
    below: float | None = None

    def holds(self, value: float | None) -> bool:
        if value is None:
            return self == Range()
        is_enough = self.least is None or value >= self.least
        return is_enough and (self.below is None or value < self.below)

    @property
    def label(self) -> str:
        if self.least is None:
            return f"under {self.below:g}"
        return f"{self.least:g} up" if self.below is None else f"{self.least:g} to {self.below:g}"


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    unit: str
    first: int  # its first bin in a histogram
    edges: tuple[int, ...]

    @property
    def ranges(self) -> list[Range]:
        return [Range(*pair) for pair in pairwise((None, *self.edges, None))]

    def bins_within(self, wanted: Range) -> int:
        """A bit for each bin that may hold a value in the range."""
        low = 0 if wanted.least is None else bisect_right(self.edges, wanted.least)
        high = BINS - 1 if wanted.below is None else sum(one < wanted.below for one in self.edges)
        return sum(1 << (self.first + index) for index in range(low, high + 1))


_DECIBELS = tuple(range(-5, 61, 5))
MEASURES = (
    Measure("duration", "Duration", "s", 0, (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30)),
    Measure("snr", "SNR", "dB", BINS, _DECIBELS),
    Measure("c50", "C50", "dB", 2 * BINS, _DECIBELS),
    Measure("rate", "Speaking rate", "letters a second", 3 * BINS, tuple(range(2, 29, 2))),
)
SIZE = BINS * len(MEASURES)

_PACKED = struct.Struct(f"<{SIZE}I")


def speaking_rate(text: str, ms: int) -> float | None:
    """Letters a second. Tone marks and punctuation do not count."""
    return round(1000 * sum(map(str.isalpha, text)) / ms, 2) if text and ms > 0 else None


def histogram_of(segments: Iterable[Sequence[float | None]]) -> list[int]:
    """Each segment is its value, or None, for each of the MEASURES."""
    counts = [0] * SIZE
    for measure, values in zip(MEASURES, zip(*segments, strict=True), strict=False):
        for value in values:
            if value is not None:
                counts[measure.first + bisect_right(measure.edges, value)] += 1
    return counts


def bins_in_use(counts: Sequence[int]) -> int:
    return sum(1 << index for index, count in enumerate(counts) if count)


def packed(counts: Sequence[int]) -> bytes:
    return _PACKED.pack(*counts) if any(counts) else b""


def unpacked(histogram: bytes | memoryview) -> Sequence[int]:
    return _PACKED.unpack(histogram) if histogram else (0,) * SIZE


def summed(histograms: Iterable[bytes | memoryview]) -> list[int]:
    import numpy as np

    counts = np.frombuffer(b"".join(histograms), "<u4").reshape(-1, SIZE)
    return list(counts.sum(axis=0, dtype=np.int64).tolist())


def by_range(counts: Sequence[int], measure: Measure) -> Iterator[tuple[Range, int]]:
    return zip(measure.ranges, counts[measure.first : measure.first + BINS], strict=True)
