"""Which draft goes with a segment, and which drafts wait for a person."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Concat

from corpus.gates import Role, visible_to
from corpus.models import Language, Recording, Segment, User
from corpus.pipeline.reasons import Reason
from corpus.pipeline.splits import HELD_OUT
from corpus.pipeline.subsets import UNLABELLED
from experiments.drafts.models import Draft
from review import handing_out
from review.queues import SEGMENTS, Collections

SLACK_MS = 600  # a clip loses up to this much of an edge when its neighbour is transcribed


def offered() -> QuerySet[Draft]:
    """Not those of a file that has been replaced, nor of a session that has come to be held out."""
    drafts = Draft.objects.filter(audio=F("recording__file__digest")).exclude(text="")
    return drafts.exclude(recording__session__split__in=HELD_OUT)


def fitting(drafts: QuerySet[Draft]) -> QuerySet[Draft]:
    """For a query on segments: those that were made of the outer one."""
    start, end = OuterRef("start_ms"), OuterRef("end_ms")
    return drafts.filter(
        recording=OuterRef("recording"),
        start_ms__range=(start - SLACK_MS, start),
        end_ms__range=(end, end + SLACK_MS),
    )


def drafts_of(segments: Iterable[Segment]) -> dict[int, Draft]:
    """By segment id, for a page of segments."""
    untranscribed = [one.pk for one in segments if one.subset == UNLABELLED and not one.fault]
    if not untranscribed:
        return {}

    pairs = dict(
        with_drafts(Segment.objects.filter(pk__in=untranscribed)).values_list("pk", "draft")
    )
    drafts = Draft.objects.in_bulk(pairs.values())
    return {pk: drafts[draft_id] for pk, draft_id in pairs.items() if draft_id in drafts}


def is_drafted(segment: Segment) -> bool:
    return bool(drafts_of([segment]))


def with_drafts(segments: QuerySet[Segment], **more: str) -> QuerySet[Any]:
    """Those that have one. Adds its id as `draft`, and its fields under the names in `more`."""
    closest = fitting(offered()).order_by(F("end_ms") - F("start_ms"), "pk")
    fields = {name: closest.values(field)[:1] for name, field in {"draft": "pk", **more}.items()}
    drafted = segments.filter(Exists(fitting(offered())), subset=UNLABELLED, fault="")
    return drafted.annotate(**fields)


def drafted_recordings(language: Language, collections: Collections) -> QuerySet[Recording]:
    own = language.recordings.filter(session__collection__in=collections, exclusion="")
    return own.filter(Exists(offered().filter(recording=OuterRef("pk"))))


def waiting_in(recordings: QuerySet[Recording] | Sequence[Recording]) -> QuerySet[Segment]:
    """The drafted clips that nobody has decided on. The doubtful ones have a queue of their own."""
    # Asking by the indexed `reason` would have the database go through all ready segments.
    undecided = Segment.objects.alias(state=Concat("reason", Value(""))).filter(
        recording__in=recordings, subset=UNLABELLED, state=Reason.READY, checked=False
    )
    return undecided.filter(Exists(fitting(offered()))).order_by("recording", "start_ms")


def counts_in(recordings: Sequence[Recording]) -> dict[int, tuple[int, int]]:
    """By recording: how many drafts wait, and how many have been corrected."""
    corrected = Segment.objects.filter(recording__in=recordings, from_draft=True, fault="")
    waiting, done = (
        dict(rows.order_by().values_list("recording").annotate(Count("pk")))
        for rows in (waiting_in(recordings), corrected)
    )
    return {one.pk: (waiting.get(one.pk, 0), done.get(one.pk, 0)) for one in recordings}


def next_draft(
    user: User, language: Language, but: Collection[str] = (), after: Sequence[int] = (0, 0)
) -> str | None:
    """Claim the next item: the first `after` a recording's id and a time, or else the very first.

    It is one of the segment queue's, so claims, skips and second opinions carry over.
    """
    waiting = waiting_in(drafted_recordings(language, visible_to(user, Role.REVIEWER)))
    recording_id, start_ms = after
    later = Q(recording__gt=recording_id) | Q(recording=recording_id, start_ms__gte=start_ms)
    for rows in (waiting.filter(later), waiting):
        queue = replace(SEGMENTS, every=rows.all, doubtful=rows.all)
        if item := handing_out.next_item(queue, user, but, audit=None):
            return item
    return None
