"""Cutting a recording into the windows that a model listens to, by its sound alone.

So what is heard at a moment never depends on the annotations, or on who asked first. Each window
ends at the quietest point near a fixed time, and the middles of its pauses are left out.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.spans import Span

Read = Callable[[Span], Samples]  # with silence outside the recording

_WINDOW_MS = 5760  # on average. Longer ones cost more for each second
_LEEWAY_MS = 1920  # either side of the fixed time
_CONTEXT_MS = 320  # heard beyond each end, as far as the next pause
_LULL_MS = 240  # over which the quietest point is judged
_MARGIN_MS = 40  # of a pause, heard beside the sound

# A pause is far under the loudest sound, and near the noise, so that a distant voice is none.
_UNDER_PEAK_DB, _OVER_NOISE_DB = 25, 20
_SILENCE_DB = -100


@dataclass(frozen=True)
class Window:
    frames: range  # of the recording, which it answers for
    samples: Samples  # to listen to
    heard: NDArray[np.intp]  # for each frame of `samples`, its number in the recording


class Windows:
    def __init__(self, read: Read, frame_ms: int) -> None:
        self._read, self._frame_ms = read, frame_ms
        self._cuts = {0: 0}

    def holding(self, frame: int) -> Window:
        index = (frame + self._count(_LEEWAY_MS)) // self._count(_WINDOW_MS)
        if frame < self._cut(index):
            index -= 1

        own, context = range(self._cut(index), self._cut(index + 1)), self._count(_CONTEXT_MS)
        first = max(0, own.start - context)
        rows = self._rows(first, own.stop + context)

        levels = 10 * np.log10(rows.var(axis=1) + 1e-12)
        noise, peak = np.percentile(levels, [5, 98])
        is_sound = levels > max(min(peak - _UNDER_PEAK_DB, noise + _OVER_NOISE_DB), _SILENCE_DB)

        margin = self._count(_MARGIN_MS)
        is_heard = np.convolve(is_sound, np.ones(2 * margin + 1), "same") > 0

        pauses = np.flatnonzero(~is_heard) + first
        is_heard[: pauses[pauses <= own.start].max(initial=first) - first] = False
        is_heard[pauses[pauses >= own.stop].min(initial=own.stop + context) - first :] = False
        return Window(own, rows[is_heard].ravel(), first + np.flatnonzero(is_heard))

    def _cut(self, index: int) -> int:
        """The first frame of a window."""
        if index not in self._cuts:
            middle, leeway = index * self._count(_WINDOW_MS), self._count(_LEEWAY_MS)
            power = self._rows(middle - leeway, middle + leeway).var(axis=1)

            lull = self._count(_LULL_MS)
            quietest = int(sliding_window_view(power, lull).sum(axis=1).argmin())
            self._cuts[index] = middle - leeway + quietest + lull // 2
        return self._cuts[index]

    def _rows(self, first: int, stop: int) -> Samples:
        span = Span(first * self._frame_ms, stop * self._frame_ms)
        return self._read(span).reshape(stop - first, -1)

    def _count(self, ms: int) -> int:
        return max(1, round(ms / self._frame_ms))
