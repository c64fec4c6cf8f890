"""Measure how a tier's annotations lie in time, alone and against other tiers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeVar

from corpus.pipeline.spans import Span, covered

T = TypeVar("T")

_PROBES = 16
_MOST_COMPANIONS = 60


class Companion(NamedTuple):
    """Another tier of the file that is annotated at the same moments."""

    tier: int  # its place in the file
    within: int  # percent of this tier's annotations whose middle lies in one of the other's
    matched: int  # percent that start and end about where one of the other's does


@dataclass(frozen=True, slots=True)
class Timing:
    covered_ms: int = 0
    evenly_spaced: bool = False
    adjoining: float = 0  # share of annotations that start as the one before them ends
    companions: tuple[Companion, ...] = ()  # the closest first


def spread(items: Sequence[T], number: int) -> Sequence[T]:
    """At most `number` of the items, from the whole length of the sequence."""
    return items[:: -(-len(items) // number) or 1]


def measure_timing(timelines: Sequence[tuple[Span, ...]]) -> list[Timing]:
    """One for each tier. Tiers with the same times, as most of a file's are, are measured once."""
    tiers_of = defaultdict(list)
    for tier, spans in enumerate(timelines):
        if spans:
            tiers_of[spans].append(tier)

    result = [Timing()] * len(timelines)
    for spans, tiers in tiers_of.items():
        closest = _companions(spans, tiers_of)
        measures = covered(spans), _evenly_spaced(spans), _adjoining(spans)
        for tier in tiers:
            result[tier] = Timing(*measures, tuple(each for each in closest if each.tier != tier))
    return result


def _evenly_spaced(spans: Sequence[Span]) -> bool:
    """Importers give untimed text one fixed length a line. Nobody speaks like that."""
    if len(spans) < 3:
        return False

    lengths = sorted(span.length for span in spread(spans, 64))
    usual = lengths[len(lengths) // 2]
    return sum(abs(length - usual) <= 1 for length in lengths) >= 0.8 * len(lengths)


def _adjoining(spans: Sequence[Span]) -> float:
    gaps = [after.start - before.end for before, after in pairwise(spans[:64])]
    return round(sum(gap < 50 for gap in gaps) / max(len(gaps), 1), 2)


def _companions(
    spans: tuple[Span, ...], tiers_of: dict[tuple[Span, ...], list[int]]
) -> list[Companion]:
    probes = spread(spans, _PROBES)
    found = []
    for other_spans, others in tiers_of.items():
        within, matched = (100, 100) if other_spans is spans else _compare(probes, other_spans)
        if within >= 30:
            found += [Companion(other, within, matched) for other in others]

    found.sort(key=lambda each: (-each.matched, -each.within, each.tier))
    return found[:_MOST_COMPANIONS]


def _compare(probes: Sequence[Span], spans: Sequence[Span]) -> tuple[int, int]:
    within = matched = 0
    for start, end in probes:
        middle = (start + end) // 2
        index = bisect_right(spans, (middle + 1,)) - 1
        if index >= 0 and middle < spans[index].end:
            other_start, other_end = spans[index]
            within += 1
            matched += 3 * (abs(start - other_start) + abs(end - other_end)) <= end - start
    return 100 * within // len(probes), 100 * matched // len(probes)
