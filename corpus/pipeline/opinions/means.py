"""Mean opinion scores, with intervals that allow for harsh listeners and hard sentences."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from math import pi, sqrt, tan
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

WORST, BEST = 1, 5

# Of rounding to whole points. Without it, listeners who all agree would give a width of nothing.
_LEAST_VARIANCE = 1 / 12


class Opinion(NamedTuple):
    listener: int
    sentence: int
    score: int


class Mean(Struct, frozen=True):
    """With its 95% interval, which takes two listeners and two sentences."""

    value: float
    low: float | None = None
    high: float | None = None


def mean_of(opinions: Sequence[Opinion]) -> Mean:
    """The variance is clustered both by listener and by sentence. There is at least one opinion.

    It is the two one-way variances less that of lone ratings, which both include. That can come
    out too small among so few clusters, so it is never taken below any of the three.
    """
    value = fmean(one.score for one in opinions)
    listeners, sentences, _ = zip(*opinions, strict=True)
    clusters = min(len(set(listeners)), len(set(sentences)))
    if clusters < 2:
        return Mean(value)

    residuals = [one.score - value for one in opinions]
    by_listener, by_sentence, alone = (
        _variance(residuals, groups) for groups in (listeners, sentences, range(len(opinions)))
    )
    both = by_listener + by_sentence - alone
    variance = max(both, by_listener, by_sentence, alone, _LEAST_VARIANCE / len(opinions))

    margin = student_t(clusters - 1) * sqrt(variance)
    return Mean(value, max(value - margin, float(WORST)), min(value + margin, float(BEST)))


@cache
def student_t(freedom: int) -> float:
    """The size that t stays under 95% of the time.

    As t = √freedom · tan(angle), the angle's density goes as cos(angle) ^ (freedom − 1).
    """
    import numpy as np

    edges = np.linspace(0, pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return sqrt(freedom) * tan(np.interp(0.95 * mass[-1], mass, edges[1:]))


def _variance(residuals: Sequence[float], groups: Iterable[int]) -> float:
    """Of the mean, by the jackknife: how far it moves as each group is left out."""
    members = defaultdict(list)
    for group, residual in zip(groups, residuals, strict=True):
        members[group].append(residual)

    moves = [sum(own) / (len(residuals) - len(own)) for own in members.values()]
    return (len(moves) - 1) * fmean(move**2 for move in moves)
