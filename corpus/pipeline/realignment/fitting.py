"""The straight line from where a file has its lines to where they are said."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.realignment.retiming import MAX_RATE, MIN_RATE, MIX_UPS, Retiming
from corpus.pipeline.spans import Span

Times = NDArray[np.float64]

_AGREE_MS = 400
_MOST_SLACK_MS = 1000  # by which a line that is longer than its speech may lie further off
_LEAST_DRIFT_MS = 120  # from the first line to the last
_SURE = 3  # standard errors
_DECAY_MS = 40  # a voice dies away, and is heard for longer than it is loud
_FAR_MORE = 4  # times
_SPREAD_FLOOR_MS = 100  # what measuring adds to any edge, however carefully it was placed


class Match(NamedTuple):
    line: Span
    speech: Span


def consensus(matches: Sequence[Match]) -> tuple[Retiming, NDArray[np.bool_]]:
    """What the most agree with, and which those are. The others may be anywhere."""
    lines, speech = np.array(matches, float).transpose(1, 0, 2)
    written, said = lines.mean(axis=1), speech.mean(axis=1)
    slack = (np.diff(lines) - np.diff(speech)).ravel() / 2

    # Each match proposes an offset, and each pair a drift.
    _, slopes, first = _slopes(written, said)
    is_possible = (slopes >= MIN_RATE) & (slopes <= MAX_RATE)
    rates = np.concatenate([np.ones(len(said)), slopes[is_possible]])
    through = np.concatenate([np.arange(len(said)), first[is_possible]])

    predicted = said[through, None] + rates[:, None] * (written - written[through, None])
    agrees = abs(said - predicted) <= _AGREE_MS + slack.clip(0, _MOST_SLACK_MS)
    best = agrees[agrees.sum(axis=1).argmax()]
    return _straight(written[best], said[best]), best


def fitted(matches: Sequence[Match]) -> Retiming:
    """What puts the lines back as their annotator had them, with the room left round the speech.

    Both edges get as much of it, unless one varies far more. An annotator who starts each line
    just at its speech, and lets it run on to the next, leaves all of it at the end.
    """
    lines, speech = np.array(matches, float).transpose(1, 0, 2)
    speech[:, 1] += _DECAY_MS
    rate = _straight(lines.mean(axis=1), speech.mean(axis=1)).rate

    by_starts, by_ends = (speech - rate * lines).T
    spreads = np.maximum([_spread(by_starts), _spread(by_ends)], _SPREAD_FLOOR_MS)
    is_trusted = spreads < _FAR_MORE * spreads.min()
    edge = is_trusted / is_trusted.sum()
    return _straight(lines @ edge, speech @ edge)


def _straight(written: Times, said: Times) -> Retiming:
    """By medians. It drifts only if it surely does, and then by a known ratio if one will do."""
    rate, (gaps, slopes, _) = 1.0, _slopes(written, said)
    if len(slopes) > 2:
        slope = float(np.median(slopes[gaps >= np.median(gaps)]))
        error = _spread(said - slope * written) / (written.std() * np.sqrt(len(written)))
        leeway = max(_SURE * error, _LEAST_DRIFT_MS / np.ptp(written))

        if abs(slope - 1) > leeway:
            known = [one for ratio in MIX_UPS for one in (ratio, 1 / ratio)]
            nearest = min(known, key=lambda one: abs(one - slope))
            rate = nearest if abs(nearest - slope) <= _SURE * error else slope
    return Retiming(round(float(np.median(said - rate * written))), rate)


def _slopes(written: Times, said: Times) -> tuple[Times, Times, NDArray[np.intp]]:
    """For each pair at different times: how far apart they are, its slope, and its first."""
    first, second = np.triu_indices(len(written), 1)
    gaps = written[second] - written[first]
    apart = gaps != 0
    return abs(gaps[apart]), (said[second] - said[first])[apart] / gaps[apart], first[apart]


def _spread(values: Times) -> float:
    """A standard deviation that strays do not sway."""
    return 1.48 * float(np.median(abs(values - np.median(values))))
