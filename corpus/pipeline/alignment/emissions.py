"""What a CTC model hears in a stretch of a recording."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.spans import Span

LogProbs = NDArray[np.float32]  # a row for each frame, and a column for each token
Tokens = NDArray[np.int16]  # columns

BLANK = 0  # the column for no letter: a pause, a held sound, or the gap between words


@dataclass(frozen=True)
class Emissions:
    log_probs: LogProbs
    start_ms: int  # of the first frame, in the recording
    frame_ms: int

    def time_of(self, frame: int) -> int:
        return self.start_ms + int(frame) * self.frame_ms

    def within(self, span: Span) -> "Emissions":
        """Those of its frames that the span touches."""
        frames = frames_of(span.shifted(-self.start_ms), self.frame_ms)
        own = self.log_probs[frames.start : frames.stop]
        return Emissions(own, self.time_of(frames.start), self.frame_ms)


@dataclass(frozen=True)
class Spelling:
    """A text in a model's tokens."""

    words: tuple[str, ...]  # the text as written, split at white space
    tokens: Tokens
    word_of: NDArray[np.int32]  # for each token, its place in `words`. Some words have none
    unspelt: float = 0.0  # the share of its letters that no token stands for


def frames_of(span: Span, frame_ms: int) -> range:
    first = max(0, span.start // frame_ms)
    return range(first, max(first, -(-span.end // frame_ms)))
