"""The outline of a waveform."""

import itertools

import numpy as np

from corpus.pipeline.audio.samples import peak, to_samples
from corpus.pipeline.audio.source import Source
from corpus.pipeline.spans import Span

_MOST_HEARD_MS = 300_000
_WINDOWS_A_BIN = 2


def peaks(source: Source, span: Span, bins: int) -> list[float]:
    """The highest amplitude, from 0 to 1, in each of `bins` equal parts of the span.

    Up to five minutes, every sample counts. A longer span takes no longer to draw: each bin is
    judged from windows spread over it.
    """
    if span.length <= 0 or bins <= 0:
        return [0.0] * bins

    measure = _of_every_sample if span.length <= _MOST_HEARD_MS else _of_windows
    return [round(min(height, 1.0), 4) for height in measure(source, span, bins)]


def _of_every_sample(source: Source, span: Span, bins: int) -> list[float]:
    starts = np.arange(bins) * to_samples(span.length, source.track.rate) // bins
    heights = np.zeros(bins)

    position = 0
    for block in source.blocks(span):
        # The bins that start in this block, after the one that runs on into it.
        first, last = np.searchsorted(starts, [position, position + len(block)])
        if first == bins or starts[first] > position:
            first -= 1

        found = np.maximum.reduceat(np.abs(block), np.maximum(starts[first:last] - position, 0))
        heights[first:last] = np.maximum(heights[first:last], found)
        position += len(block)
    return [float(height) for height in heights]


def _of_windows(source: Source, span: Span, bins: int) -> list[float]:
    count = bins * _WINDOWS_A_BIN
    length = max(1, _MOST_HEARD_MS // count)
    starts = (span.start + span.length * index // count for index in range(count))
    found = (max(map(peak, source.blocks(Span(start, start + length)))) for start in starts)
    return [max(itertools.islice(found, _WINDOWS_A_BIN)) for _ in range(bins)]
