"""Listen to segments for cuts and clipping.

Every segment of a build comes through here, so each gets a glance at a few short windows, and a
longer hearing only if those raise suspicion.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from corpus.pipeline.audio.samples import Samples, decibels, to_samples
from corpus.pipeline.audio.source import Source
from corpus.pipeline.checks.heard import Heard, check
from corpus.pipeline.spans import Span

_MEETS_MS = 100  # two annotations this close were meant to meet

_WINDOW_MS = 20  # two periods of a low voice
_GLANCES, _HEARINGS = 2, 8  # windows spread over a segment
_CONTEXT_WINDOWS = 15  # on each side of a boundary; enough to hold a vowel and a dip

# Powers at a boundary. Speech runs across it if it is near the speech and well above the dips.
_NEAR_SPEECH = decibels(-12) ** 2
_ABOVE_DIPS = decibels(10) ** 2
_SILENCE = decibels(-70) ** 2

_HOT = decibels(-3)  # a peak from here suggests that louder ones nearby reach full scale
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

    listener = _Listener(source)
    return [
        check.fired(listener.hear(span, channel, free_edges(span)))
        for span, channel in zip(spans, channels, strict=True)
    ]


class _Listener:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._rate, self._frames = source.track.rate, source.track.frames
        self._window = max(to_samples(_WINDOW_MS, self._rate), 1)

    def hear(self, span: Span, channel: int | None, edges: list[int]) -> Heard:
        source = self._source
        if channel is None:
            channel = source.info.mix_channel
        else:
            next(source.blocks(Span(0, 0), channel), None)  # refuses a channel that it lacks

        # One at a time, since an average hides a single channel's flattened peaks.
        used = range(source.track.channels) if channel is None else [channel]
        glances = [
            self._read(start, self._window, used[index % len(used)])
            for index, start in enumerate(self._spread(span, max(_GLANCES, len(used))))
        ]
        speech = max(map(_power, glances))

        return Heard(
            cut_edges=sum(self._is_cut(edge, channel, speech) for edge in edges),
            clipped=max(self._clipped(span, each) for each in used)
            if _may_be_clipped(np.concatenate(glances))
            else 0,
        )

    def _is_cut(self, edge_ms: int, channel: int | None, speech: float) -> bool:
        edge, window = to_samples(edge_ms, self._rate), self._window
        if not window <= edge <= self._frames - window:
            return False  # the recording itself begins or ends here

        across = self._read(edge - window, 2 * window, channel)
        if min(_power(across[:window]), _power(across[window:])) < speech * _NEAR_SPEECH + _SILENCE:
            return False

        before = min(_CONTEXT_WINDOWS, edge // window)
        after = min(_CONTEXT_WINDOWS, (self._frames - edge) // window)
        context = self._read(edge - before * window, (before + after) * window, channel)

        # Less each window's mean, which is a recorder's offset or a rumble and no speech.
        windows = context.reshape(-1, window)
        means = np.einsum("ij->i", windows) / window
        powers: list[float] = (np.einsum("ij,ij->i", windows, windows) / window - means**2).tolist()
        least = max(max(powers) * _NEAR_SPEECH, min(powers) * _ABOVE_DIPS, _SILENCE)
        return min(powers[before - 1 : before + 1]) >= least

    def _clipped(self, span: Span, channel: int) -> float:
        """The share of the channel's samples that lie at a ceiling."""
        heard = [
            self._read(start, self._window, channel) for start in self._spread(span, _HEARINGS)
        ]
        levels = np.abs(np.concatenate(heard))
        top = float(levels.max(initial=0))

        # A float recording may pass full scale unharmed; any may have been turned down since.
        if _AT_CEILING <= top <= 1 + _SAME or _is_flat(levels, top):
            return int(np.count_nonzero(levels >= top * _AT_CEILING)) / len(levels)
        return 0

    def _spread(self, span: Span, count: int) -> list[int]:
        """The first frames of windows at even steps through the span."""
        first = to_samples(span.start, self._rate)
        room = max(to_samples(span.length, self._rate) - self._window, 0)
        return [first + room * step // (count + 1) for step in range(1, count + 1)]

    def _read(self, start: int, count: int, channel: int | None) -> Samples:
        """Silence for a window that is not wholly in the recording."""
        if 0 <= start <= self._frames - count:
            return self._source.track.read(start, count, channel)
        return np.zeros(count, np.float32)


def _power(samples: Samples) -> float:
    return float(samples.dot(samples)) / len(samples)


def _may_be_clipped(samples: Samples) -> bool:
    levels = np.abs(samples)
    top = float(levels[levels.argmax()])
    return top >= _HOT or _is_flat(levels, top)


def _is_flat(levels: Samples, top: float) -> bool:
    """Whether the highest level is held for three samples running."""
    if top < _LOWEST_CEILING:
        return False
    return b"\1\1\1" in (levels >= top - _SAME).tobytes()
