"""Stretches of time, in whole milliseconds."""

from collections.abc import Iterable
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


def gaps(spans: Iterable[Span], whole: Span) -> list[Span]:
    """The parts of `whole` that lie in none of the spans, which are all within it."""
    edges = [whole.start, *(edge for span in merged(spans) for edge in span), whole.end]
    pairs = zip(edges[::2], edges[1::2], strict=True)
    return [Span(start, end) for start, end in pairs if start < end]
