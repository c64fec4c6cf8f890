"""Finding a text's near twin among millions, without comparing every pair.

Two texts that differ in a few places share long stretches. Read from the start of such a stretch,
they sort side by side. So texts are sorted in a few ways, and compared with their neighbours only.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

Twins = dict[str, tuple[float, str]]  # for a text, its likeness to the nearest, and that one


def _from_last_letter(text: str) -> str:
    """Twins find the same place inside themselves: their letter that is last in the alphabet."""
    return text[text.index(max(text[3:-3] or text)) :]


def _back_from_last_letter(text: str) -> str:
    return _from_last_letter(text[::-1])


_ORDERS: tuple[Callable[[str], str], ...] = (
    str,
    lambda text: text[::-1],
    _from_last_letter,
    _back_from_last_letter,
)


def twins_within(texts: Collection[str], least: float) -> Twins:
    """The texts are distinct, and none is empty."""
    twins: Twins = {}
    ordered = sorted(texts)
    for order in _ORDERS:
        for one, other in pairwise(sorted(ordered, key=order)):
            if likeness := Levenshtein.normalized_similarity(one, other, score_cutoff=least):
                twins[one] = max(twins.get(one, (0, "")), (likeness, other))
                twins[other] = max(twins.get(other, (0, "")), (likeness, one))
    return twins


def twins_among(texts: Collection[str], others: Collection[str], least: float) -> Twins:
    twins: Twins = {}
    for one, other in _neighbours(texts, others) if texts else ():
        if likeness := Levenshtein.normalized_similarity(one, other, score_cutoff=least):
            twins[one] = max(twins.get(one, (0, "")), (likeness, other))
    return twins


def _neighbours(texts: Collection[str], others: Collection[str]) -> Iterator[tuple[str, str]]:
    for order in _ORDERS:
        ordered = sorted(zip(map(order, others), others, strict=True))
        for text in texts:
            place = bisect_left(ordered, (order(text), text))
            for _, other in ordered[max(place - 2, 0) : place + 2]:
                yield text, other
