"""The segments that are listened to, and what is stored of them."""

from typing import NamedTuple

import msgspec
from django.db.models import F, Q, QuerySet

from corpus.jobs.stretches import starting_in
from corpus.models import Archive, Job, Recording, Segment
from corpus.models.segments import unindexed
from corpus.pipeline.contact.spoken import SHORTEST_MS
from corpus.pipeline.reasons import Reason
from corpus.pipeline.subsets import LABELLED
from experiments.contact.models import Hearing

PRECISION = "<f2"  # of stored log-probabilities


class Place(NamedTuple):
    start_ms: int
    end_ms: int
    channel: int | None


def subset_of(job: Job) -> str:
    return job.kind.rpartition("-")[2]


def recordings_in(archive: Archive) -> QuerySet[Recording]:
    """One that is said to be in several languages has none that is foreign to it."""
    return archive.recordings.filter(exclusion="", file__fault="", language_count__lt=2)


def audible(subset: str) -> QuerySet[Segment]:
    """A person has heard a line that they edited, but not passed what it left of a clip."""
    return Segment.objects.filter(
        unindexed(edit=None) if subset == LABELLED else Q(),
        subset=subset,
        fault__in=["", Reason.REPLACED],
        has_speech=True,
        end_ms__gte=F("start_ms") + SHORTEST_MS,
    )


def places_in(recording_id: int, subset: str, stretch: int) -> dict[int, Place]:
    """By the segments' ids."""
    segments = starting_in(audible(subset), recording_id, stretch)
    rows = segments.order_by("start_ms", "end_ms", "pk").values_list("pk", *Place._fields)
    return {pk: Place(*place) for pk, *place in rows}


def packed(clips: dict[Place, bytes]) -> bytes:
    return msgspec.msgpack.encode(list(clips.items()))


def clips_of(hearing: Hearing) -> dict[Place, bytes]:
    return dict(msgspec.msgpack.decode(hearing.clips, type=list[tuple[Place, bytes]]))
