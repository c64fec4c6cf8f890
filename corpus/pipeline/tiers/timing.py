"""Measure how a tier's annotations lie in time, alone and against other tiers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode
from typing import NamedTuple, TypeVar

from corpus.pipeline.spans import Span, covered

T = TypeVar("T")

FEW = 5  # annotations, which are too few to show a habit

_PROBES = 16
_MOST_COMPANIONS = 100  # keeps a profile under 2 kB


class Companion(NamedTuple):
    """The tiers of one timeline, which are annotated at the same moments as this tier."""

    timeline: int
    within: int  # percent of this tier's annotations whose middle lies in one of the other's
    matched: int  # percent that start and end about where one of the other's does


@dataclass(frozen=True, slots=True)
class Timing:
    timeline: int  # a number that the tiers with just the same times share
    covered_ms: int
    evenly_spaced: bool
    adjoining: float  # share of annotations that start as the one before them ends
    companions: tuple[Companion, ...]  # the closest first


def spread(items: Sequence[T], number: int) -> Sequence[T]:
    """At most `number` of the items, from the whole length of the sequence."""
    return items[:: -(-len(items) // number) or 1]


def measure_timing(timelines: Sequence[tuple[Span, ...]]) -> list[Timing]:
    """One for each tier. Tiers with the same times, as most of a file's are, are measured once."""
    numbers: dict[tuple[Span, ...], int] = {}
    of_tier = [numbers.setdefault(spans, len(numbers)) for spans in timelines]

    by_length = defaultdict(list)
    for spans in numbers:
        for span in spans:
            by_length[span.end - span.start].append(span)

    timings = [
        Timing(
            timeline=number,
            covered_ms=covered(spans),
            evenly_spaced=_evenly_spaced(spans, by_length),
            adjoining=_adjoining(spans),
            companions=_companions(spans, numbers),
        )
        for spans, number in numbers.items()
    ]
    return [timings[number] for number in of_tier]


def _evenly_spaced(spans: Sequence[Span], by_length: dict[int, list[Span]]) -> bool:
    """Importers give untimed lines one length and lay them end to end, whoever speaks them."""
    if not spans:
        return False

    lengths = [end - start for start, end in spread(spans, 64)]
    usual = mode(lengths)
    rounded = (usual - 1, usual, usual + 1)

    # Someone may have aligned the opening by hand, and then stopped.
    if 3 * sum(map(lengths.count, rounded)) < len(lengths):
        return False

    alike = sorted({span for length in rounded for span in by_length.get(length, ())})
    needed = FEW if len(spans) > FEW else 2 * FEW
    return len(alike) > needed and _adjoining(alike) >= 0.8


def _adjoining(spans: Sequence[Span]) -> float:
    gaps = [after.start - before.end for before, after in pairwise(spans[:64])]
    return round(sum(gap < 50 for gap in gaps) / max(len(gaps), 1), 2)


def _companions(
    spans: tuple[Span, ...], numbers: dict[tuple[Span, ...], int]
) -> tuple[Companion, ...]:
    probes = spread(spans, _PROBES)
    found = []
    for other, number in numbers.items() if spans else ():
        within, matched = (100, 100) if other is spans else _compare(probes, other)
        if within >= 30:
            found.append(Companion(number, within, matched))

    found.sort(key=lambda each: (-each.matched, -each.within, each.timeline))
    return tuple(found[:_MOST_COMPANIONS])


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
