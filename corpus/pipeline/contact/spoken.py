"""Find the segments of a collection that are spoken in a contact language.

An identifier takes a language that it never learnt for a few that it did, and now and then for any
other. So a contact language is weighed against those few, and must stand out from the collection.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.contact.kinship import CONTACTS, Kin
from corpus.pipeline.spans import Span

LogProbs = NDArray[np.float32]  # a row for each segment, and a column for each of a model's codes

RATE = 16_000
SHORTEST_MS = 500
_LONGEST_MS = 10_000


class _Bar(NamedTuple):
    probability: float
    if_brief: float  # the same, for a brief segment
    unaided: float  # the same, where it is not known what is usual
    deviations: float  # above the collection's median odds


# Whisper seldom takes another language for English, and often doubts English that is brief or has
# an accent. With the rest it is the other way round.
_BARS = {"English": _Bar(0.2, 0.2, 0.6, 2.25)}
_USUAL_BAR = _Bar(0.6, 0.9, 0.9, 3.25)
_BRIEF_MS = 2500

_FEWEST = 30  # ordinary segments, to know what is usual
_SUSPECT = 0.5  # from which a segment is not taken for ordinary
_LEAST_SPREAD = 1.5  # of log odds. Repeats of one clip would otherwise have none


class Heard(NamedTuple):
    language: str
    probability: float
    usual: float | None  # its median in the collection's ordinary segments, if there are enough


def heard_part(span: Span) -> Span:
    """The middle of a long segment."""
    spare = max(0, span.length - _LONGEST_MS) // 2
    return Span(span.start + spare, span.end - spare)


@dataclass(frozen=True)
class _Ordinary:
    mixture: LogProbs  # the log share of each language that they are taken for
    middle: NDArray[np.float32]  # of the log odds, for each language sought
    spread: NDArray[np.float32]
    probability: NDArray[np.float32]


class Ear:
    """It learns from a sample of a collection's segments, and then judges any of them."""

    def __init__(
        self, sample: LogProbs, codes: Sequence[str], sought: Collection[str], kin: Kin
    ) -> None:
        known = {name: CONTACTS[name].code for name in sought if CONTACTS[name].code in codes}
        columns = {name: codes.index(code) for name, code in known.items()}
        is_suspect = np.exp(sample) >= _SUSPECT
        own = kin.own({name: is_suspect[:, at].sum() for name, at in columns.items()}, len(sample))

        self._names = [name for name in columns if name not in own]
        self._columns = [columns[name] for name in self._names]
        ordinary = sample[~is_suspect[:, self._columns].any(1)]
        self._ordinary = self._learn(ordinary) if len(ordinary) >= _FEWEST else None

    def foreign(self, rows: LogProbs, lengths_ms: Sequence[int]) -> dict[int, Heard]:
        """By their positions."""
        if not self._names:
            return {}

        probabilities = np.exp(rows[:, self._columns])
        bars = _Bar(*np.array([_BARS.get(name, _USUAL_BAR) for name in self._names]).T)
        is_found = probabilities >= bars.unaided
        if usual := self._ordinary:
            is_brief = np.array(lengths_ms)[:, None] < _BRIEF_MS
            is_found = probabilities >= np.where(is_brief, bars.if_brief, bars.probability)
            excess = self._odds(rows, usual.mixture) - usual.middle
            is_found &= excess >= bars.deviations * usual.spread

        return {
            number: Heard(
                self._names[best],
                round(float(probabilities[number, best]), 3),
                round(float(usual.probability[best]), 3) if usual else None,
            )
            for number, best in enumerate(probabilities.argmax(1))
            if is_found[number, best]
        }

    def _learn(self, ordinary: LogProbs) -> _Ordinary:
        mixture = np.logaddexp.reduce(ordinary, axis=0)
        mixture[self._columns] = -np.inf

        odds = self._odds(ordinary, mixture)
        middle = np.median(odds, axis=0)
        spread = np.maximum(1.4826 * np.median(abs(odds - middle), axis=0), _LEAST_SPREAD)
        return _Ordinary(mixture, middle, spread, np.exp(np.median(ordinary[:, self._columns], 0)))

    def _odds(self, rows: LogProbs, mixture: LogProbs) -> LogProbs:
        against: LogProbs = np.logaddexp.reduce(rows + mixture, axis=1, keepdims=True)
        return rows[:, self._columns] - against
