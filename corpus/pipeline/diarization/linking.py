"""Gives each stretch of speech its speaker, from a short sample of its voice."""

import itertools
import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from corpus.pipeline.diarization.clustering import Hints, cluster, group_means, regroup, rejoin
from corpus.pipeline.diarization.embedding import Vectors
from corpus.pipeline.diarization.settings import DiarizationSettings
from corpus.pipeline.diarization.stretches import Stretch
from corpus.pipeline.spans import Span

_GRAIN_MS = 250  # samples come in few lengths, so that they can be batched
_CLEAR_MS = 750  # of one voice alone; a shorter sample can join a speaker but not found one
_NEAR_MS = 5000  # within which the segmentation model has heard both of two stretches
_SAME_TRACK, _OTHER_TRACK, _AT_ONCE = 0.05, -0.05, -1.0  # added to their similarity
_FEWEST_SAMPLES = 3  # that stand as a speaker though they are somewhat like a larger one
_SOMEWHAT = 0.6  # of the similarity that makes one speaker
_STRANGER = 0.05  # a voice that is no more like any speaker than this is none of them


def link(
    stretches: Sequence[Stretch],
    embed: Callable[[Sequence[Span]], Vectors],
    settings: DiarizationSettings,
) -> list[int]:
    """A speaker for each stretch. Those that overlap get different ones."""
    vectors = embed([sample(stretch, settings.sample_seconds) for stretch in stretches])
    hints = hints_between(stretches)
    groups = _speakers(vectors, clear_ones(stretches), hints, settings.same_speaker_similarity)
    return assign(stretches, groups, hints, vectors @ group_means(groups, vectors).T)


def clear_ones(stretches: Sequence[Stretch]) -> list[int]:
    """Those that can found a speaker. There is always one."""
    lengths = [stretch.solo.length for stretch in stretches]
    clear = [index for index, length in enumerate(lengths) if length >= _CLEAR_MS]
    return clear or [lengths.index(max(lengths))]


def assign(
    stretches: Sequence[Stretch], groups: list[list[int]], hints: Hints, similarities: Vectors
) -> list[int]:
    """A speaker for each stretch, the clearest first, from its similarity to each group."""
    speakers = {index: number for number, group in enumerate(groups) for index in group}
    settled: set[int] = set()
    for index in sorted(range(len(stretches)), key=lambda index: -stretches[index].solo.length):
        heard: dict[int, list[float]] = defaultdict(list)
        for other, hint in hints[index].items():
            if other in speakers:
                heard[speakers[other]].append(max(hint, _OTHER_TRACK))

        busy = {
            speakers[i] for i, hint in hints[index].items() if hint == _AT_ONCE and i in settled
        }
        speakers[index] = _likeliest(similarities[index], heard, busy)
        settled.add(index)
    return [speakers[index] for index in range(len(stretches))]


def _likeliest(similarities: Vectors, hints: Mapping[int, list[float]], busy: set[int]) -> int:
    """The best speaker who is not speaking already. Strangers are numbered after the speakers."""
    stranger = next(number for number in itertools.count(len(similarities)) if number not in busy)
    scores = {stranger: _STRANGER}
    for speaker, similarity in enumerate(similarities.tolist()):
        if speaker not in busy:
            scores[speaker] = similarity + statistics.fmean(hints.get(speaker, [0]))
    return max(scores, key=scores.__getitem__)


def sample(stretch: Stretch, seconds: float) -> Span:
    """The middle of where the voice is alone, or failing that of the whole stretch."""
    span = stretch.solo if stretch.solo.length >= _GRAIN_MS else stretch.span
    length = max(min(round(seconds * 1000), span.length) // _GRAIN_MS, 1) * _GRAIN_MS
    start = (span.start + span.end - length) // 2
    return Span(start, start + length)


def hints_between(stretches: Sequence[Stretch]) -> Hints:
    """What the segmentation model makes of each pair of stretches that it has heard together."""
    hints: list[dict[int, float]] = [{} for _ in stretches]
    for index, stretch in enumerate(stretches):
        for later in range(index + 1, len(stretches)):
            other = stretches[later]
            if other.span.start > stretch.span.end + _NEAR_MS:
                break

            hint = _SAME_TRACK if other.track == stretch.track else _OTHER_TRACK
            at_once = other.span.overlap(stretch.span)
            hints[index][later] = hints[later][index] = _AT_ONCE if at_once else hint
    return hints


def _speakers(vectors: Vectors, clear: list[int], hints: Hints, least: float) -> list[list[int]]:
    """The clear samples of each speaker."""
    groups = _without_strays(rejoin(cluster(vectors, clear, hints, least), vectors), vectors, least)
    return rejoin(regroup(groups, clear, vectors), vectors)


def _without_strays(groups: list[list[int]], vectors: Vectors, least: float) -> list[list[int]]:
    """A small group is often a laugh or a whisper of someone in a larger one."""
    means = group_means(groups, vectors)
    kept = [0]
    for number in range(1, len(groups)):
        likeness = (means[kept] @ means[number]).max()
        if len(groups[number]) >= _FEWEST_SAMPLES or likeness < _SOMEWHAT * least:
            kept.append(number)
    return [groups[number] for number in kept]
