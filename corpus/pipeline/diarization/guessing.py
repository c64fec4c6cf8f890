"""Guesses each stretch's speaker from its timbre, for when there is no embedding network."""

import itertools
from collections.abc import Sequence

import numpy as np

from corpus.pipeline.diarization.clustering import Hints, cluster, group_means, regroup
from corpus.pipeline.diarization.embedding import Vectors, units
from corpus.pipeline.diarization.linking import assign, clear_ones, hints_between
from corpus.pipeline.diarization.settings import DiarizationSettings
from corpus.pipeline.diarization.stretches import Stretch

# Distances are squared, between timbres.
_TOLD_APART = 6.0  # added for two groups that the segmentation model always takes for two voices
_HALF_ALIKE = 10.0  # at which a stretch has a similarity of a half to a speaker
_REGROUPINGS = 3


def guess(
    stretches: Sequence[Stretch], timbres: Vectors, settings: DiarizationSettings
) -> list[int]:
    """A speaker for each stretch. Those that overlap get different ones."""
    hints, clear = hints_between(stretches), clear_ones(stretches)

    # How a voice departs from the recording's mean tells people apart well. But it also parts a
    # single person into groups, which only their distance can join again.
    directions = units(timbres - timbres[clear].mean(axis=0))
    groups = cluster(directions, clear, hints, least=0)
    for _ in range(_REGROUPINGS):
        groups = regroup(groups, clear, directions)
    groups = _rejoined(groups, timbres, hints, settings.same_speaker_distance)

    distances = np.stack([_distance(timbres, mean) for mean in group_means(groups, timbres)], 1)
    similarities = (1 / (1 + distances / _HALF_ALIKE)).astype(np.float32)
    return assign(stretches, groups, hints, similarities)


def doubtful(
    stretches: Sequence[Stretch],
    speakers: Sequence[int],
    timbres: Vectors,
    settings: DiarizationSettings,
) -> list[bool]:
    """Whether each stretch may be by someone else than its speaker's stretch before."""
    latest: dict[int, int] = {}
    doubts = []
    for index, speaker in enumerate(speakers):
        before = latest.get(speaker, index)
        followed = stretches[before].track == stretches[index].track
        alike = _distance(timbres[before], timbres[index]) <= settings.same_clip_distance
        doubts.append(not (followed and alike))
        latest[speaker] = index
    return doubts


def _rejoined(
    groups: list[list[int]], timbres: Vectors, hints: Hints, most: float
) -> list[list[int]]:
    """No two of them are within `most` of each other."""
    scatter = sum(_distance(timbres[own], timbres[own].mean(axis=0)).sum() for own in groups)
    variance = scatter / max(sum(map(len, groups)) - len(groups), 1)

    def distance(pair: tuple[list[int], list[int]]) -> float:
        one, other = pair
        by_chance = variance * (1 / len(one) + 1 / len(other))
        between = _distance(*group_means([one, other], timbres))
        return float(between - by_chance) + _TOLD_APART * _share_told_apart(one, other, hints)

    while len(groups) > 1:
        nearest = min(itertools.combinations(groups, 2), key=distance)
        if distance(nearest) > most:
            break
        groups = [nearest[0] + nearest[1], *(own for own in groups if own not in nearest)]
    return groups


def _share_told_apart(one: list[int], other: list[int], hints: Hints) -> float:
    others = set(other)
    apart = [hint < 0 for index in one for near, hint in hints[index].items() if near in others]
    return sum(apart) / max(len(apart), 1)


def _distance(one: Vectors, other: Vectors) -> Vectors:
    distance: Vectors = ((one - other) ** 2).sum(axis=-1)
    return distance
