"""Sorting by keeping only the best so far, so that it takes the memory of one page."""

import heapq
import math
from typing import Any

from corpus.pipeline.histograms import Range
from corpus.pipeline.search.forms import skeleton
from corpus.search.lines import Candidate, Line, Position
from corpus.search.query import CONTEXTS, RANGED, Query

_NUMBERS = (*RANGED, "checked", "overlap")
_SORTED_CHARACTERS = 60  # a cursor holds them

Key = tuple[bool, Any, Position]


def key_type(query: Query) -> Any:
    return tuple[bool, float, Position] if query.sort in _NUMBERS else tuple[bool, str, Position]


class Ranking:
    """Lines with no value come last, whichever way it runs. Text sorts without diacritics."""

    def __init__(self, query: Query, after: Key | None, size: int) -> None:
        self._query, self._after, self._size = query, after, size
        self._kept: list[tuple[Key, Line | int]] = []
        self._bound = Range()

    def add(self, match: Candidate) -> None:
        key, after = self._key(match), self._after
        if after is None or (key < after if self._query.is_descending else key > after):
            self._kept.append((key, match.line))

    def best(self) -> list[tuple[Key, Line | int]]:
        choose = heapq.nlargest if self._query.is_descending else heapq.nsmallest
        self._kept = choose(self._size, self._kept)
        return self._kept

    def bound(self) -> Range:
        """What a number must be within by now, so that the database can leave out the rest."""
        if len(self._kept) < 2 * self._size:
            return self._bound

        comes_late, value, _ = self.best()[-1][0]
        if self._query.sort in RANGED and comes_late == self._query.is_descending:
            above = math.nextafter(value, math.inf)
            self._bound = Range(least=value) if self._query.is_descending else Range(below=above)
        return self._bound

    def _key(self, match: Candidate) -> Key:
        query, value = self._query, match.value
        if query.sort in CONTEXTS and (found := query.match_in(match.text, match.translation)):
            words = skeleton(found[CONTEXTS.index(query.sort)]).split()
            value = " ".join(words[::-1] if query.sort == "before" else words)

        comes_late = (value is None) != query.is_descending
        if query.sort in _NUMBERS:
            return comes_late, float(value or 0), match.position
        return comes_late, skeleton(str(value or "")).strip()[:_SORTED_CHARACTERS], match.position
