"""Finding where a line is said, in a stretch that holds other speech too."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.alignment.emissions import BLANK, Emissions, Tokens
from corpus.pipeline.spans import Span

Scores = NDArray[np.float64]

# A model that does not know the language is often sure of the wrong letter.
MOST_REGRET = 4.0


class Spot(NamedTuple):
    span: Span  # from the line's first token to its last
    score: float  # the log of how much less likely it is there than the model's own reading


def spot(emissions: Emissions, tokens: Tokens, haste: float) -> Spot | None:
    """The best CTC path that starts and ends anywhere. None if the frames are too few.

    Each second of it costs `haste`. With none, it could gather its letters from all over.
    """
    log_probs = emissions.log_probs
    if not 0 < len(tokens) <= len(log_probs):
        return None

    used, columns = np.unique([BLANK, *tokens], return_inverse=True)
    regrets = log_probs[:, used].T.astype(np.float64) - log_probs.max(axis=1)
    regrets = np.maximum(regrets, -MOST_REGRET) - haste * emissions.frame_ms / 1000
    pause, *letters = columns.tolist()

    endings = _endings(regrets, letters, pause)
    last = int(endings.argmax())
    if endings[last] == -np.inf:
        return None

    beginnings = _endings(regrets[:, last::-1], letters[::-1], pause)
    first = last - int(beginnings.argmax())
    return Spot(Span(emissions.time_of(first), emissions.time_of(last + 1)), float(endings[last]))


def _endings(regrets: Scores, tokens: list[int], blank: int) -> Scores:
    """For each frame, the score of the best path whose last token lies there.

    It goes token by token and not frame by frame, since a search has many more frames than tokens.
    """
    after = regrets.cumsum(axis=1)
    before = after - regrets

    def held(token: int, scores: Scores) -> Scores:
        """Of paths that pass from `scores` to the token, and stay on it for a frame or more."""
        entering = np.concatenate([[-np.inf], scores[:-1]])
        best: Scores = np.maximum.accumulate(entering - before[token]) + after[token]
        return best

    scores: Scores = regrets[tokens[0]]
    for previous, token in pairwise(tokens):
        paused = held(blank, scores)
        scores = held(token, paused if token == previous else np.maximum(scores, paused))
    return scores
