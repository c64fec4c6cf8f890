"""Listen to segments for cuts and clipping.

Every segment of a build comes through here, and each read costs a seek, which is slow in FLAC. So a
segment gets a glance at its middle and its boundaries, and more only if those raise suspicion.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from corpus.pipeline.audio.samples import Samples, decibels, to_samples
from corpus.pipeline.audio.source import Source
from corpus.pipeline.checks.check import fired
from corpus.pipeline.checks.heard import DETECTORS, Heard
from corpus.pipeline.spans import Span

_MEETS_MS = 100  # two annotations this close were meant to meet

_GLANCE_MS, _HEARING_MS = 80, 4_000  # at most, from the middle of a segment
_WINDOW_MS = 20  # two periods of a low voice
_CONTEXT_WINDOWS = 15  # on each side of a boundary; enough to hold a vowel and a dip

# Powers at a boundary. Speech runs across it if it is near the speech and well above the dips.
_NEAR_SPEECH = decibels(-12) ** 2
_ABOVE_DIPS = decibels(10) ** 2
_SILENCE = decibels(-70) ** 2

_HOT = 0.9  # a peak from here suggests that others nearby reach full scale
_LOWEST_CEILING = decibels(-20)  # in quieter sound, equal samples come from rounding
_AT_CEILING = 0.99  # resampling and lossy codecs leave a ripple on a flattened peak
_SAME = 2**-20  # samples closer than this have one value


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
        """The boundaries beyond which no other annotation takes up the sound."""
        edges = []
        if latest_ends[bisect_left(starts, span.start)] < span.start - _MEETS_MS:
            edges.append(span.start)
        if latest_ends[bisect_right(starts, span.end + _MEETS_MS)] <= span.end:
            edges.append(span.end)
        return edges

    for channel in set(channels):
        next(source.blocks(Span(0, 0), channel), None)  # refuses a channel that it lacks

    listener = _Listener(source)
    return [
        fired(DETECTORS, listener.hear(span, channel, free_edges(span)))
        for span, channel in zip(spans, channels, strict=True)
    ]


class _Listener:
    def __init__(self, source: Source) -> None:
        self._track, self._mix_channel = source.track, source.info.mix_channel
        self._rate, self._frames = source.track.rate, source.track.frames
        self._window = max(to_samples(_WINDOW_MS, self._rate), 1)

    def hear(self, span: Span, channel: int | None, edges: list[int]) -> Heard:
        if channel is None:
            channel = self._mix_channel
        used = range(self._track.channels) if channel is None else [channel]

        glance = self._middle(span, _GLANCE_MS, channel)
        speech = _power(glance)
        cut_edges = sum([self._is_cut(edge, channel, speech) for edge in edges])

        # In an average, one channel at full scale makes only its share of it, and is not flat.
        if not _may_be_clipped(glance, _HOT / len(used)):
            return Heard(cut_edges, clipped=0)

        suspects = [
            each
            for each in used
            if len(used) == 1 or _may_be_clipped(self._middle(span, _GLANCE_MS, each), _HOT)
        ]
        shares = [_clipped_share(self._middle(span, _HEARING_MS, each)) for each in suspects]
        return Heard(cut_edges, max(shares, default=0))

    def _middle(self, span: Span, most_ms: int, channel: int | None) -> Samples:
        spare_ms = max(span.length - most_ms, 0) // 2
        first = max(to_samples(span.start + spare_ms, self._rate), 0)
        last = min(to_samples(span.end - spare_ms, self._rate), self._frames)
        if first >= last:
            return np.zeros(1, np.float32)
        return self._track.read(first, last - first, channel)

    def _is_cut(self, edge_ms: int, channel: int | None, speech: float) -> bool:
        edge, window = to_samples(edge_ms, self._rate), self._window
        if not window <= edge <= self._frames - window:
            return False  # the recording itself begins or ends here

        across = self._track.read(edge - window, 2 * window, channel)
        if min(_power(across[:window]), _power(across[window:])) < speech * _NEAR_SPEECH + _SILENCE:
            return False

        before = min(_CONTEXT_WINDOWS, edge // window)
        after = min(_CONTEXT_WINDOWS, (self._frames - edge) // window)
        context = self._track.read(edge - before * window, (before + after) * window, channel)

        # Less each window's mean, which is a recorder's offset or a rumble and no speech.
        windows = context.reshape(-1, window)
        means = np.einsum("ij->i", windows) / window
        powers: list[float] = (np.einsum("ij,ij->i", windows, windows) / window - means**2).tolist()
        least = max(max(powers) * _NEAR_SPEECH, min(powers) * _ABOVE_DIPS, _SILENCE)
        return min(powers[before - 1 : before + 1]) >= least


def _power(samples: Samples) -> float:
    return float(samples.dot(samples)) / len(samples)


def _may_be_clipped(samples: Samples, hot: float) -> bool:
    levels = np.abs(samples)
    top = float(levels[levels.argmax()])
    return top >= hot or _is_flat(levels, top)


def _clipped_share(samples: Samples) -> float:
    levels = np.abs(samples)
    top = float(levels.max())

    # A float recording may pass full scale unharmed, and any may have been turned down since.
    if _AT_CEILING <= top <= 1 + _SAME or _is_flat(levels, top):
        return int(np.count_nonzero(levels >= top * _AT_CEILING)) / len(levels)
    return 0


def _is_flat(levels: Samples, top: float) -> bool:
    """Whether the highest level is held for three samples running."""
    if top < _LOWEST_CEILING:
        return False
    return b"\1\1\1" in (levels >= top - _SAME).tobytes()
