"""Listen to segments for cuts and clipping.

Every segment of a build comes through here, so each gets a glance at a few short windows, and a
longer hearing only if those raise suspicion.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from corpus.pipeline.audio.samples import Samples, peak
from corpus.pipeline.audio.source import Source
from corpus.pipeline.checks.heard import Heard, check
from corpus.pipeline.spans import Span

_MEETS_MS = 100  # two annotations this close were meant to meet


def check_sound(
    source: Source,
    spans: Sequence[Span],
    channels: Sequence[int | None],
    neighbours: Sequence[Span],
) -> list[tuple[str, ...]]:
    """The checks that fire on each span. `neighbours` are all of the recording's annotations."""
    ordered = sorted(neighbours)
    starts = [span.start for span in ordered]
    latest_ends = [-_MEETS_MS - 1, *accumulate((span.end for span in ordered), max)]

    def free_edges(span: Span) -> list[int]:
        edges = []
        if latest_ends[bisect_left(starts, span.start)] < span.start - _MEETS_MS:
            edges.append(span.start)
        if latest_ends[bisect_right(starts, span.end + _MEETS_MS)] <= span.end:
            edges.append(span.end)
        return edges

    return [
        check.fired(_hear(source, span, channel, free_edges(span)))
        for span, channel in zip(spans, channels, strict=True)
    ]


def _hear(source: Source, span: Span, channel: int | None, edges: list[int]) -> Heard:
    middle = _around(source, (span.start + span.end) // 2, 50, channel)
    loudest = peak(middle)
    cuts = sum(peak(_around(source, edge, 10, channel)) > max(loudest, 0.01) for edge in edges)
    clipped = float(np.mean(np.abs(middle) > 0.999)) if loudest > 0.999 else 0
    return Heard(cuts, clipped)


def _around(source: Source, time: int, reach_ms: int, channel: int | None) -> Samples:
    return np.concatenate(list(source.blocks(Span(time - reach_ms, time + reach_ms), channel)))
