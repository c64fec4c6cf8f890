"""Find what overlaps a span without looking at everything."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import Generic, TypeVar

from corpus.pipeline.spans import Span

T = TypeVar("T")


class Timeline(Generic[T]):
    def __init__(self, entries: Iterable[tuple[Span, T]]) -> None:
        self._entries = sorted(entries, key=lambda entry: entry[0])
        self._starts = [span.start for span, _ in self._entries]
        self._ends_so_far = list(accumulate((span.end for span, _ in self._entries), max))

    def overlapping(self, span: Span) -> list[T]:
        first = bisect_right(self._ends_so_far, span.start)
        near = self._entries[first : bisect_left(self._starts, span.end)]
        return [item for other, item in near if other.overlap(span)]
