"""Counting each recording's flagged segments, in the transaction that derives their states."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db.models import OuterRef, Subquery

from corpus.models import Recording
from corpus.models.statistics import FlagCount
from corpus.pipeline.flags import concern, flags_on
from corpus.pipeline.reasons import SEGMENT_REVIEW
from corpus.pipeline.states import State
from corpus.rows import by_ids, insert

_PLACE = ("recording", "collection", "subset", "name")
_COLUMNS = (*_PLACE, "segments", "flagged", "waiting", "concern")

Counts = list[tuple[object, ...]]


def count_flags(
    recording: Recording, derived: Sequence[tuple[Any, State]], fired: Iterable[set[str]]
) -> Counts:
    """From each segment's row and state, and the checks that count against it."""
    flagged, waiting = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for (row, state), names in zip(derived, fired, strict=True):
        for name in flags_on(names, state) if names else ():
            flagged[row.subset, name] += 1
            waiting[row.subset, name] += state.reason in SEGMENT_REVIEW

    sizes = Counter(row.subset for row, _ in derived)
    place = (recording.pk, None if recording.exclusion else recording.session.collection_id)
    return [
        (*place, subset, name, size, count, waiting[subset, name], concern(count, size))
        for (subset, name), count in sorted(flagged.items())
        for size in [sizes[subset]]
    ]


def replace_flags(recording_ids: Collection[int], counts: Counts) -> None:
    FlagCount.objects.filter(recording__in=recording_ids).delete()
    insert(FlagCount, _COLUMNS, counts)


def move_flags(recording_ids: Collection[int]) -> None:
    """Call it when they may have changed collection, or ceased or begun to be corpus material."""
    present = Recording.objects.filter(pk=OuterRef("recording"), exclusion="")
    for some in by_ids(Recording.objects.all(), recording_ids):
        counts = FlagCount.objects.filter(recording__in=some)
        counts.update(collection=Subquery(present.values("session__collection")))
