"""Sharing segments between jobs by the block in which they start, so that no job is long.

A job's item is a recording's id and a block's index. `set_aside.stretch` gives up on one.
"""

from django.db.models import Aggregate, F, QuerySet, Sum

from corpus.models import Block, Segment

BLOCK_INDEX = F("start_ms") / Block.LENGTH_MS
LENGTH_MS = Sum(F("end_ms") - F("start_ms"))


def weighed(segments: QuerySet[Segment], weight: Aggregate) -> list[tuple[list[int], int]]:
    """Each item that has any of them, for `queue.batched`."""
    sums = segments.values_list("recording", BLOCK_INDEX).annotate(weight=weight)
    return [([recording_id, index], own) for recording_id, index, own in sums.order_by("recording")]


def starting_in(segments: QuerySet[Segment], recording_id: int, index: int) -> QuerySet[Segment]:
    within = (index * Block.LENGTH_MS, (index + 1) * Block.LENGTH_MS - 1)
    return segments.filter(recording=recording_id, start_ms__range=within)
