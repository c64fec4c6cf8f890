"""Forced alignment: the likeliest way to spread tokens over frames, by CTC's rules.

A path goes through the states blank, first token, blank, second token and so on. It may stay in
any of them, and leave out a blank unless the tokens on both sides are the same.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.alignment.emissions import BLANK, Emissions, LogProbs, Spelling, Tokens
from corpus.pipeline.spans import Span

_KEPT_CELLS = 1 << 22  # frames times states. Past this, the path is found a stretch at a time


@dataclass(frozen=True)
class Alignment:
    starts: NDArray[np.int64]  # for each token, its first frame
    ends: NDArray[np.int64]  # and the frame after its last
    log_probs: NDArray[np.float32]  # for each frame, of what the path has there


class _Trellis:
    """Several texts side by side, a column each. Shorter ones end in states that lead nowhere."""

    def __init__(self, texts: Sequence[Tokens]) -> None:
        self.lengths = np.array([len(text) for text in texts])
        self.labels = np.full((2 * self.lengths.max() + 1, len(texts)), BLANK, np.intp)
        for column, text in enumerate(texts):
            self.labels[1 : 2 * len(text) : 2, column] = text

        may_skip = self.labels[2:] != self.labels[:-2]
        self.skip_cost = np.where(may_skip, 0, -np.inf).astype(np.float32)

    def before_first_frame(self) -> LogProbs:
        scores = np.full(self.labels.shape, -np.inf, np.float32)
        scores[0] = 0
        return scores

    def step(self, scores: LogProbs, frame: LogProbs) -> LogProbs:
        best = scores.copy()
        np.maximum(best[1:], scores[:-1], out=best[1:])
        np.maximum(best[2:], scores[:-2] + self.skip_cost, out=best[2:])
        best += frame.take(self.labels)
        return best

    def last_states(self, scores: LogProbs) -> NDArray[np.intp]:
        columns, blank = np.arange(len(self.lengths)), 2 * self.lengths
        token = np.maximum(blank - 1, 0)
        ends_in_token = scores[token, columns] > scores[blank, columns]
        return np.array(np.where(ends_in_token, token, blank), np.intp)

    def state_before(self, state: int, scores: LogProbs) -> int:
        """Of the first text, given the scores one frame earlier."""
        reach = 2 if state >= 2 and self.skip_cost[state - 2, 0] == 0 else min(state, 1)
        return state - int(scores[state - reach : state + 1, 0][::-1].argmax())


def likelihoods(log_probs: LogProbs, texts: Sequence[Tokens]) -> NDArray[np.float32]:
    """The log-probability of each text's best path: minus infinity if it has too few frames."""
    trellis = _Trellis(texts)
    scores = trellis.before_first_frame()
    for frame in log_probs:
        scores = trellis.step(scores, frame)
    return scores[trellis.last_states(scores), np.arange(len(texts))]


def align(log_probs: LogProbs, tokens: Tokens) -> Alignment | None:
    """None if there are too few frames. Ten minutes of speech take about 30 MB."""
    count = len(log_probs)
    if count < len(tokens) + np.count_nonzero(tokens[1:] == tokens[:-1]):
        return None

    trellis = _Trellis([tokens])
    stretch = max(math.isqrt(count), _KEPT_CELLS // len(trellis.labels), 1)

    def through(scores: LogProbs, start: int) -> list[LogProbs]:
        rows = [scores]
        for frame in log_probs[start : start + stretch]:
            rows.append(trellis.step(rows[-1], frame))
        return rows

    entries = {0: trellis.before_first_frame()}
    for start in range(stretch, count, stretch):
        entries[start] = through(entries[start - stretch], start - stretch)[-1]

    path, state = np.zeros(count, np.intp), None
    for start in reversed(entries):
        *rows, last = through(entries[start], start)
        state = int(trellis.last_states(last)[0]) if state is None else state
        for offset in reversed(range(len(rows))):
            path[start + offset] = state
            state = trellis.state_before(state, rows[offset])

    states = 2 * np.arange(len(tokens)) + 1
    along = log_probs[np.arange(count), trellis.labels[path, 0]]
    return Alignment(path.searchsorted(states), path.searchsorted(states, "right"), along)


def word_spans(emissions: Emissions, spelling: Spelling, found: Alignment) -> dict[int, Span]:
    """From each word's first token to its last, by its place in `spelling.words`."""
    spans: dict[int, Span] = {}
    for word, start, end in zip(spelling.word_of.tolist(), found.starts, found.ends, strict=True):
        first = spans[word].start if word in spans else emissions.time_of(start)
        spans[word] = Span(first, emissions.time_of(end))
    return spans
