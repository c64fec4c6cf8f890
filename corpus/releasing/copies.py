"""Finding a re-encoded copy of a dev or test recording among those to be trained on.

Listening is slow, so only recordings of one language and nearly one length are compared, once.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from corpus.models import Comparison, Recording
from corpus.pipeline.digests import digest
from corpus.pipeline.splits import HELD_OUT, TRAIN
from corpus.sources import audio_of, noting

_SHORTEST_MS = 15_000
_MOST_PADDING_MS = 250  # what encoders add
_MOST_COMPARED = 50  # with each recording; a recorder may cut thousands to just one length


def copies_across(
    recordings: Sequence[Any], splits: Mapping[str, str], may_listen: bool
) -> list[tuple[str, str]]:
    """Pairs of split keys. The recordings are rows of `choosing.COLUMNS`."""
    pairs = {
        digest(sorted([first.file__digest, second.file__digest])): (first, second)
        for first, second in _candidates(recordings, splits)
    }
    known = {pair: one.is_same for pair, one in Comparison.objects.in_bulk(pairs).items()}

    heard = lru_cache(maxsize=4096)(_imprint_of)
    for pair in sorted(pairs.keys() - known.keys()) if may_listen else ():
        from corpus.pipeline.audio.imprint import offset_of  # loads numpy

        first, second = (heard(one.pk) for one in pairs[pair])
        if first and second:
            known[pair] = offset_of(first, second) is not None
            Comparison.objects.get_or_create({"is_same": known[pair]}, pair=pair)

    return [
        (first.session__split_key, second.session__split_key)
        for pair, (first, second) in pairs.items()
        if known.get(pair)
    ]


def _candidates(recordings: Sequence[Any], splits: Mapping[str, str]) -> Iterator[tuple[Any, Any]]:
    trained, held_out = defaultdict(list), []
    for one in sorted(recordings, key=lambda one: (one.duration_ms, one.key)):
        if one.duration_ms >= _SHORTEST_MS and one.language__code:
            if splits.get(one.session__split_key) in HELD_OUT:
                held_out.append(one)
            elif splits.get(one.session__split_key) == TRAIN:
                trained[one.language__code].append(one)

    lengths = {code: [one.duration_ms for one in own] for code, own in trained.items()}
    for one in held_out:
        others = lengths.get(one.language__code, [])
        first = bisect_left(others, one.duration_ms - _MOST_PADDING_MS)
        last = bisect_right(others, one.duration_ms + _MOST_PADDING_MS)

        near = trained[one.language__code][first:last]
        near.sort(key=lambda other: abs(other.duration_ms - one.duration_ms))
        yield from ((one, other) for other in near[:_MOST_COMPARED])


def _imprint_of(recording_id: int) -> bytes:
    """Empty if its file is bad, which cutting will report."""
    from corpus.pipeline.audio.excerpts import middle_of
    from corpus.pipeline.audio.imprint import imprint

    file = Recording.objects.select_related("file__archive").get(pk=recording_id).file
    with noting(file, []), audio_of(file) as source:
        return imprint(middle_of(source, 40_000))
    return b""
