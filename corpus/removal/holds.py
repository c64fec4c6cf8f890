"""Placing and lifting holds. A held recording stays out whole, even if a stretch was asked for."""

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from corpus.models import Hold, Recording, Rendition, Segment
from corpus.models.events import Topic, record
from corpus.pipeline.errors import Refusal
from corpus.pipeline.subsets import LABELLED
from corpus.removal.scopes import recordings_of
from corpus.rows import by_ids
from corpus.tallies.keeping import retally

_WITHIN_A_SESSION = ("stretch", "recording", "session")


@transaction.atomic
def place(hold: Hold, is_confirmed: bool) -> Hold:
    """Save it. One wider than a session starts only when a steward confirms it."""
    check(hold)
    is_active = is_confirmed or hold.kind in _WITHIN_A_SESSION
    hold.state = Hold.State.ACTIVE if is_active else Hold.State.PROPOSED
    hold.save()
    record(Topic.REMOVALS, f"hold {hold.state}", hold.collection_id, hold=hold.pk)
    mark_held()
    return hold


def check(hold: Hold) -> None:
    if hold.start_ms is not None or hold.end_ms is not None:
        start, end = hold.start_ms or 0, hold.end_ms or 0
        if not hold.recording or not 0 <= start < min(end, hold.recording.duration_ms):
            raise Refusal("A stretch must start inside its recording, and end after it starts.")
        hold.start_ms, hold.end_ms = start, min(end, hold.recording.duration_ms)

    if not recordings_of(hold).exists():
        raise Refusal("No recording fits that.")


def confirm(hold: Hold) -> None:
    _move(hold, [Hold.State.PROPOSED], Hold.State.ACTIVE)


def lift(hold: Hold) -> None:
    _move(hold, [Hold.State.PROPOSED, Hold.State.ACTIVE], Hold.State.LIFTED)


@transaction.atomic
def mark_held() -> None:
    """Call it when holds change, or when the catalogue may have put new recordings under one."""
    active = Hold.objects.filter(state=Hold.State.ACTIVE)
    wanted = {pk for hold in active for pk in _with_twins(recordings_of(hold))}
    marked = set(Recording.objects.filter(is_held=True).values_list("pk", flat=True))

    for ids, is_held in ((wanted - marked, True), (marked - wanted, False)):
        for recordings in by_ids(Recording.objects.all(), ids):
            recordings.update(is_held=is_held)
            retally(recordings)


def _with_twins(recordings: QuerySet[Recording]) -> set[int]:
    """And the very same file under another name, or the same lines elsewhere in their sessions."""
    files = Rendition.objects.filter(digest__in=recordings.values("renditions__digest"))
    ids = {*recordings.values_list("pk", flat=True), *files.values_list("recording", flat=True)}

    beside = Recording.objects.filter(session__in=recordings.values("session")).exclude(
        pk__in=recordings
    )
    if beside.exists():
        lines = Segment.objects.filter(subset=LABELLED, fault="")
        held = lines.filter(recording__in=recordings).values("digest")
        shares = lines.filter(recording__in=beside).values_list("recording")
        counts = shares.annotate(lines=Count("pk"), held=Count("pk", filter=Q(digest__in=held)))
        ids |= {pk for pk, count, shared in counts if 2 * shared > count}
    return ids


@transaction.atomic
def _move(hold: Hold, sources: list[Hold.State], state: Hold.State) -> None:
    Hold.objects.filter(pk=hold.pk, state__in=sources).update(state=state)
    hold.refresh_from_db(fields=["state"])
    record(Topic.REMOVALS, f"hold {hold.state}", hold.collection_id, hold=hold.pk)
    mark_held()
