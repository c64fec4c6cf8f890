"""Stretches of time, in whole milliseconds."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple


class Span(NamedTuple):
    """From `start` up to, and not including, `end`."""

    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def overlap(self, other: "Span") -> int:
        return max(0, min(self.end, other.end) - max(self.start, other.start))


def merged(spans: Iterable[Span]) -> list[Span]:
    """The same time as the fewest spans, in order."""
    result: list[Span] = []
    for span in sorted(spans):
        if result and span.start <= result[-1].end:
            result[-1] = Span(result[-1].start, max(result[-1].end, span.end))
        else:
            result.append(span)
    return result


def covered(spans: Iterable[Span]) -> int:
    """Milliseconds that lie in at least one span."""
    return sum(span.length for span in merged(spans))


class Timeline:
    """Stretches of time, searched by bisection."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = merged(span for span in spans if span.length > 0)

    def within(self, span: Span) -> list[Span]:
        first = bisect_right(self.spans, span.start, key=lambda own: own.end)
        last = bisect_left(self.spans, span.end, key=lambda own: own.start)
        return [
            Span(max(own.start, span.start), min(own.end, span.end))
            for own in self.spans[first:last]
        ]

    def gaps(self, span: Span) -> list[Span]:
        edges = [span.start, *chain(*self.within(span)), span.end]
        pairs = zip(edges[::2], edges[1::2], strict=True)
        return [Span(start, end) for start, end in pairs if start < end]
