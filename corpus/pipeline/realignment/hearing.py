"""A recording as the realigner meets it: what a model hears, and where the sound is loud."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.alignment.emissions import Emissions, Tokens
from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.realignment.spotting import Spot, spot
from corpus.pipeline.spans import Span

RATE = 8000  # enough to tell speech from a pause

_PATIENT = 2.0  # a haste that still lets a line pause, to reach its last word
_STEP_MS = 10
_CONTEXT_MS = 1500  # in which the level of the pauses is looked for
_UNDER_PEAK_DB, _OVER_NOISE_DB = 22, 6  # speech is louder than both
_PAUSE = bytes(160 // _STEP_MS)  # quiet steps; a stop consonant's silence is shorter
_REACH_MS = 700  # how far a word may run on beyond the token at its edge


class Line(NamedTuple):
    span: Span
    tokens: Tokens
    channel: int | None = None


@dataclass(frozen=True)
class Hearing:
    duration_ms: int
    emissions: Callable[[Span, int | None], Emissions]  # on a channel
    samples: Callable[[Span, int | None], Samples]  # likewise, at RATE

    def find(self, line: Line, within: Span, haste: float = _PATIENT) -> Spot | None:
        within = Span(max(within.start, 0), min(within.end, self.duration_ms))
        if within.length <= 0:
            return None
        return spot(self.emissions(within, line.channel), line.tokens, haste)

    def loudness(self, span: Span, channel: int | None) -> "Loudness":
        """In and around a span that holds speech."""
        around = widened(span, _CONTEXT_MS)
        start, end = max(around.start, 0), min(around.end, self.duration_ms)
        samples, step = self.samples(Span(start, end), channel), RATE * _STEP_MS // 1000

        power = samples[: len(samples) // step * step].reshape(-1, step).var(axis=1)
        levels = 10 * np.log10(np.convolve(power, np.ones(3) / 3, "same") + 1e-12)
        own = levels[max(span.start - start, 0) // _STEP_MS : (span.end - start) // _STEP_MS + 1]
        peak, noise = np.percentile(own if len(own) else levels, 90), np.percentile(levels, 5)
        return Loudness(start, levels > max(peak - _UNDER_PEAK_DB, noise + _OVER_NOISE_DB))


@dataclass(frozen=True)
class Loudness:
    start_ms: int
    is_loud: NDArray[np.bool_]  # for each step

    def speech_around(self, tokens: Span) -> Span:
        """A model marks a sound at some moment within it, so speech begins sooner and ends later.

        An edge with no pause near it stays where the token is.
        """
        first, last = self._step(tokens.start), self._step(tokens.end)
        before, after = _run_on(self.is_loud[:first][::-1]), _run_on(self.is_loud[last:])
        return Span(tokens.start - before, tokens.end + after)

    def pause_in(self, span: Span) -> Span | None:
        """From the start of its first pause to the end of its last."""
        steps = self.is_loud[self._step(span.start) : self._step(span.end)].tobytes()
        if (first := steps.find(_PAUSE)) < 0:
            return None
        last = steps.rfind(_PAUSE) + len(_PAUSE)
        return Span(first * _STEP_MS, last * _STEP_MS).shifted(span.start)

    def loud_ms(self, span: Span) -> int:
        return _STEP_MS * int(self.is_loud[self._step(span.start) : self._step(span.end)].sum())

    def _step(self, ms: int) -> int:
        return max(0, (ms - self.start_ms) // _STEP_MS)


def _run_on(is_loud: NDArray[np.bool_]) -> int:
    """Milliseconds until the first pause, or the end of the recording."""
    ms = _STEP_MS * (is_loud.tobytes() + _PAUSE).find(_PAUSE)
    return ms if ms <= _REACH_MS else 0


def widened(span: Span, by_ms: int) -> Span:
    return Span(span.start - by_ms, span.end + by_ms)
