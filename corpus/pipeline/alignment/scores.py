"""How well a transcript fits its sound.

A likelihood by itself says more about the sound, and about how foreign the language is to the
model, than about the text. So the text is set against rivals of its length on the same sound.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from corpus.pipeline.alignment.emissions import LogProbs, Tokens
from corpus.pipeline.alignment.viterbi import Alignment, likelihoods

_RIVALS = 32
_MOST_CELLS = 1 << 27  # frames times tokens times rivals: about a second's work
_FEWEST_RIVALS = 6
_LEAST_SPREAD = 1.0  # of the rivals' log-likelihoods, which in silence are all the same
_WORST_FRAMES = 30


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
    return float((own - np.median(theirs)) / max(theirs.std(ddof=1), _LEAST_SPREAD))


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
    """CTC segmentation's score, the lowest mean log-probability over 30 frames, and those frames."""
    size = min(_WORST_FRAMES, len(alignment.log_probs))
    means = sliding_window_view(alignment.log_probs, size).mean(axis=1)
    first = int(means.argmin())
    return float(means[first]), range(first, first + size)
