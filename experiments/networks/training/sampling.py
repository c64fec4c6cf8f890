"""Which clips make up each step. It depends on the seed and the step alone, so a run can resume."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]

_POOL = 16  # batches whose clips are sorted together: less padding, yet new company each epoch


class Sampler:
    """An epoch draws about as many clips as there are, and goes round each language's in turn."""

    def __init__(
        self,
        languages: Indices,
        seconds: NDArray[np.float64],
        batch_size: int,
        power: float,
        seed: int,
    ) -> None:
        self._seconds, self._seed = seconds, seed
        self._members = _by_language(languages)

        weights = np.array([len(members) for members in self._members]) ** power
        self._shares = weights / weights.sum()
        self._batches = -(-len(languages) // batch_size)  # in an epoch
        self._draws = len(languages)
        self._dealt: tuple[int, list[Indices]] = (-1, [])

    def batch(self, step: int) -> Indices:
        epoch, place = divmod(step, self._batches)
        if self._dealt[0] != epoch:
            self._dealt = epoch, self._deal(epoch)
        return self._dealt[1][place]

    def _deal(self, epoch: int) -> list[Indices]:
        drawn = np.concatenate([self._draw(number, epoch) for number in range(len(self._members))])
        random = np.random.default_rng([self._seed, epoch])
        random.shuffle(drawn)

        batches = np.array_split(np.resize(drawn, max(len(drawn), self._batches)), self._batches)
        for first in range(0, len(batches), _POOL):
            pooled = batches[first : first + _POOL]
            pool = np.concatenate(pooled)
            pool = pool[np.argsort(self._seconds[pool], kind="stable")]
            batches[first : first + _POOL] = np.array_split(pool, len(pooled))
        return [batches[place] for place in random.permutation(len(batches))]

    def _draw(self, language: int, epoch: int) -> Indices:
        """This epoch's stretch of the language's endless series of shuffles."""
        members = self._members[language]
        quota = max(self._shares[language] * self._draws, 1)
        start, end = round(quota * epoch + 0.25), round(quota * (epoch + 1) + 0.25)

        first, offset = divmod(start, len(members))
        shuffles = [
            np.random.default_rng([self._seed, number, language + 1]).permutation(members)
            for number in range(first, end // len(members) + 1)
        ]
        return np.concatenate(shuffles)[offset : offset + end - start]


def even_sample(languages: Indices, most: int) -> Indices:
    """The same number from each language, or all that it has, spread over its clips."""
    groups = _by_language(languages)
    if len(languages) <= most:
        return np.arange(len(languages))

    each = max(most // len(groups), 1)
    places = [np.linspace(0, len(one) - 1, min(each, len(one)), dtype=np.intp) for one in groups]
    return np.concatenate([group[own] for group, own in zip(groups, places, strict=True)])


def passes(seconds: Sequence[float], most_seconds: float) -> list[list[int]]:
    """Places in `seconds`, longest first, in groups of like length that fit when padded."""
    groups: list[list[int]] = []
    for place in sorted(range(len(seconds)), key=lambda place: -seconds[place]):
        if groups and seconds[groups[-1][0]] * (len(groups[-1]) + 1) <= most_seconds:
            groups[-1].append(place)
        else:
            groups.append([place])
    return groups


def _by_language(languages: Indices) -> list[Indices]:
    order = np.argsort(languages, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(languages[order])) + 1)
