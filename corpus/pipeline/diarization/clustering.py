"""Groups vectors by average linkage, in time that is linear in their number."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from corpus.pipeline.diarization.embedding import Vectors

_BLOCK = 384  # vectors taken in at a time
_MOST_GROUPS = 128  # carried on to the next block; the smallest are forgotten
_FEWEST_TO_MEASURE = 3
_NEARLY = 0.65

Hints = Sequence[Mapping[int, float]]  # for each vector, what is added to its similarity to others


def cluster(
    vectors: Vectors, members: Sequence[int], hints: Hints, least: float
) -> list[list[int]]:
    """Groups of `members`, largest first. No two have a mean similarity of `least` or more."""
    groups: list[list[int]] = []
    means = vectors[:0]

    for first in range(0, len(members), _BLOCK):
        block = members[first : first + _BLOCK]
        groups = [*groups, *([member] for member in block)]
        means = np.concatenate([means, vectors[block]])
        sizes = np.array([len(group) for group in groups], np.float32)

        # The mean similarity of two groups' members is the product of their means.
        similarity = means @ means.T
        rows = {member: row for row, member in enumerate(block, len(groups) - len(block))}
        for member, row in rows.items():
            for other in hints[member].keys() & rows.keys():
                similarity[row, rows[other]] += hints[member][other]

        joined = sorted(
            _joined(similarity, sizes.tolist(), least), key=lambda own: -sizes[own].sum()
        )
        joined = joined[:_MOST_GROUPS]
        means = np.stack([np.average(means[own], axis=0, weights=sizes[own]) for own in joined])
        groups = [[member for row in own for member in groups[row]] for own in joined]
    return groups


def rejoin(groups: list[list[int]], vectors: Vectors) -> list[list[int]]:
    """Joins groups that are nearly as like each other as each is like itself. Largest first.

    Noise, and the choice of network, move every similarity of a recording, but hardly this ratio.
    """
    means = group_means(groups, vectors)
    sizes = np.array([len(group) for group in groups], np.float32)

    within = (sizes * (means**2).sum(axis=1) - 1) / np.maximum(sizes - 1, 1)
    known = (sizes >= _FEWEST_TO_MEASURE) & (within > 0)
    scaled = means.copy()
    scaled[known] /= np.sqrt(within[known, np.newaxis])

    joined = _joined(scaled @ scaled.T, sizes.tolist(), _NEARLY)
    rejoined = [[member for row in own for member in groups[row]] for own in joined]
    return sorted(rejoined, key=len, reverse=True)


def regroup(groups: list[list[int]], members: Sequence[int], vectors: Vectors) -> list[list[int]]:
    """Each member in the group that it is most like.

    A few samples of one repeated word can seem a speaker, until they draw in the rest of its voice.
    """
    nearest = (vectors[members] @ group_means(groups, vectors).T).argmax(axis=1)
    return [np.array(members)[nearest == number].tolist() for number in np.unique(nearest)]


def group_means(groups: list[list[int]], vectors: Vectors) -> Vectors:
    return np.stack([vectors[group].mean(axis=0) for group in groups])


def _joined(similarity: Vectors, sizes: list[float], least: float) -> Iterable[list[int]]:
    rows = {row: [row] for row in range(len(sizes))}
    np.fill_diagonal(similarity, -np.inf)

    while True:
        kept, gone = divmod(int(similarity.argmax()), len(sizes))
        if similarity[kept, gone] < least:
            return rows.values()

        total = sizes[kept] * similarity[kept] + sizes[gone] * similarity[gone]
        sizes[kept] += sizes[gone]
        similarity[kept] = similarity[:, kept] = total / sizes[kept]
        similarity[gone] = similarity[:, gone] = -np.inf
        rows[kept] += rows.pop(gone)
