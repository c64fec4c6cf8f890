"""How well a transcript fits its sound.

A likelihood by itself says more about the sound, and about how foreign the language is to the
model, than about the text. So the text is set against rivals of its length on the same sound.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from corpus.pipeline.alignment.emissions import Emissions, LogProbs, Spelling, Tokens
from corpus.pipeline.alignment.viterbi import Alignment, align, likelihoods

_RIVALS = 32
_MOST_CELLS = 1 << 27  # frames times tokens times rivals: about a second's work
_FEWEST_RIVALS = 6
_LEAST_SPREAD = 1.0  # of the rivals' log-likelihoods, which in silence are all the same
_FAR = 7  # median deviations, or nearly five standard ones
_WORST_FRAMES = 30
_IMPOSSIBLE = -30.0  # a frame's lowest log-probability
_MOST_UNSPELT = 0.3  # of a line's letters


class LineScore(NamedTuple):
    tokens: int  # 0 if the model cannot spell the text, which then has no score
    fit: float | None = None
    worst_frames: float | None = None
    worst_start_ms: int | None = None  # None if the text is too long for its time
    worst_end_ms: int | None = None


def fit(log_probs: LogProbs, tokens: Tokens, others: Sequence[Tokens]) -> float:
    """By how many of their standard deviations the text beats its rivals. A wrong one has 0 ± 1.

    The rivals are cut from `others`, which are other transcripts in the same spelling.
    """
    if not len(tokens) or not len(log_probs):
        return 0.0

    count = int(np.clip(_MOST_CELLS // (len(log_probs) * len(tokens)), _FEWEST_RIVALS, _RIVALS))
    found = likelihoods(log_probs, [tokens, *rivals_of(tokens, others, count)])
    own, theirs = found[0], found[1:][np.isfinite(found[1:])]
    if not np.isfinite(own) or len(theirs) < 2:
        return 0.0

    # One that stands far above the rest shares a phrase with the sound, as in elicitation.
    above = theirs - np.median(theirs)
    chance = theirs[above <= _FAR * max(np.median(np.abs(above)), _LEAST_SPREAD)]
    return float((own - np.median(theirs)) / max(chance.std(ddof=1), _LEAST_SPREAD))


def rivals_of(tokens: Tokens, others: Sequence[Tokens], count: int) -> list[Tokens]:
    """Runs that start anywhere in the other lines, so that a repeated sentence is no rival.

    The text itself, backwards, is among those lines, for a recording that has no others.
    """
    distinct = {one.tobytes(): one for one in others}
    distinct.pop(tokens.tobytes(), None)
    stream = np.concatenate([*distinct.values(), tokens[::-1]])

    starts = np.random.default_rng(len(tokens)).permutation(len(stream))[:count]
    return list(stream.take(starts[:, None] + np.arange(len(tokens)), mode="wrap"))


def worst_stretch(alignment: Alignment) -> tuple[float, range]:
    """CTC segmentation's score, the lowest mean log-probability over 30 frames, and where."""
    size = min(_WORST_FRAMES, len(alignment.log_probs))
    means = sliding_window_view(alignment.log_probs, size).mean(axis=1)
    first = int(means.argmin())
    return float(means[first]), range(first, first + size)


def score_line(emissions: Emissions, spelling: Spelling, others: Sequence[Tokens]) -> LineScore:
    tokens, log_probs = spelling.tokens, emissions.log_probs
    if not is_judgeable(spelling):
        return LineScore(0)

    alignment = align(log_probs, tokens)
    if not alignment:
        return LineScore(len(tokens), 0.0, _IMPOSSIBLE)

    worst, frames = worst_stretch(alignment)
    stretch = map(emissions.time_of, (frames.start, frames.stop))
    return LineScore(
        len(tokens), round(fit(log_probs, tokens, others), 3), round(worst, 3), *stretch
    )


def is_judgeable(spelling: Spelling) -> bool:
    return len(spelling.tokens) > 0 and spelling.unspelt <= _MOST_UNSPELT
