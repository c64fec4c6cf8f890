"""Which transcripts fit their sound so much worse than their language's that they may be wrong.

A wrong text has a fit of 0 ± 1 in any language. A right one's grows with the root of its length,
at a rate that tells how well the model hears the language.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.alignment.ranks import PLACES
from corpus.pipeline.alignment.settings import AlignmentSettings

Figures = NDArray[np.float64]  # one for each line

_FEWEST_RIGHT = 4  # lines, to tell what is usual
_FEWEST_RIGHT_SHARE = 0.1
_USUAL_SCATTER, _ITS_WEIGHT = 0.3, 10  # taken for granted as if that many lines had shown it
_LEAST_BAR = 0.5  # under this, most wrong lines would pass anyway
_LEAST_SHARE = 0.2  # of the usual fit. A long line that is half wrong still beats its rivals
_CLEAR_FIT = 4.0  # which no wrong text reaches
_FEWEST_IN_RECORDING = 5  # lines, to call a whole recording doubtful


@dataclass(frozen=True)
class Norm:
    strength: float  # a right line's usual fit, over the root of its number of tokens
    scatter: float  # the standard deviation of right lines' fits, as a share of the usual one

    def usual(self, lengths: Figures) -> Figures:
        return self.strength * np.sqrt(lengths)

    def spread(self, lengths: Figures) -> Figures:
        return np.maximum(self.scatter * self.usual(lengths), 1)

    def bars(self, lengths: Figures, settings: AlignmentSettings) -> Figures:
        """The fit that a line must reach: minus infinity for one that is too short to judge."""
        usual = self.usual(lengths)
        bars = np.minimum(
            usual - settings.outlier_spreads * self.spread(lengths),
            np.maximum(settings.passing_fit, _LEAST_SHARE * usual),
        )
        return np.where(bars >= _LEAST_BAR, bars, -np.inf)


def norm_of(fits: Figures, lengths: Figures) -> Norm | None:
    """Of a language's right lines, however many are wrong. None if too few are evidently right."""
    # Half of the wrong lines fall under zero and hardly a right one does, which counts them.
    wrong = min(2 * int(np.count_nonzero(fits <= 0)), len(fits))
    strengths = np.sort(fits / np.sqrt(lengths))[wrong:]

    evident = max(_FEWEST_RIGHT, _FEWEST_RIGHT_SHARE * len(fits))
    if len(strengths) < _FEWEST_RIGHT or np.count_nonzero(fits > _CLEAR_FIT / 2) < evident:
        return None

    # Only the lower side matters, and a language may have a long tail of very clear lines.
    lower, middle = np.quantile(strengths, [0.2, 0.5])
    scatter = (1 - lower / middle) / -NormalDist().inv_cdf(0.2)
    weights = [len(strengths), _ITS_WEIGHT]
    return Norm(float(middle), float(np.average([scatter, _USUAL_SCATTER], weights=weights)))


def held_back(fits: Figures, bars: Figures) -> tuple[NDArray[np.bool_], bool]:
    """Of one recording's lines, and whether most of them are wrong. Then only the clear pass."""
    is_under = fits < bars
    is_doubtful = is_under.sum() >= max(_FEWEST_IN_RECORDING, np.isfinite(bars).sum() * 2 / 3)
    return is_under | (is_doubtful & (fits < _CLEAR_FIT)), bool(is_doubtful)


def standings(fits: Figures, lengths: Figures, norm: Norm | None) -> Figures:
    """For ranking: short lines and long ones have the same chance to come last."""
    return (fits - norm.usual(lengths)) / norm.spread(lengths) if norm else fits


def cuts_of(population: Figures) -> list[float]:
    """The least figure for each rank from 1 up: all that ranking needs to know of a language."""
    places = -(-np.arange(1, PLACES) * len(population) // PLACES)
    return list(np.sort(population)[places[places < len(population)]].tolist())


def ranks_by(cuts: Sequence[float], figures: Figures) -> list[int]:
    """Ties take their highest place, so no cut exceeds its share."""
    return list(np.searchsorted(cuts, figures, "right").tolist())
