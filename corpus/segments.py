"""The one service through which segments change, so that totals and blocks always match them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from django.db import transaction

from corpus.models import Block, Decision, Recording, Segment, SegmentText, Total
from corpus.pipeline.digests import digest
from corpus.pipeline.quality.verdict import Quality
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span
from corpus.pipeline.states import Findings, State, account, states
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.pipeline.text import fold
from corpus.rows import by_ids, insert, update

# All of a segment that reaches a release. Its digest stands for its text and translation.
RELEASED_FIELDS = (
    "start_ms",
    "end_ms",
    "channel",
    "digest",
    "overlaps",
    "checked",
    "speaker__public_name",
    "speaker__is_linked",
    "tier__writing_system",
)

_PLACE = ("recording", "start_ms", "end_ms", "channel")
_HEARD = ("has_speech", "snr", "c50")


class NewSegment(NamedTuple):
    span: Span
    speaker_id: int | None
    digest: str
    fault: str
    overlaps: bool
    names_person: bool = False
    tier_id: int | None = None
    channel: int | None = None
    text: str = ""
    translation: str = ""


@transaction.atomic
def replace_labelled(new: Mapping[int, Sequence[NewSegment]], same_sound: Collection[int]) -> None:
    """What was heard stands for the recordings in `same_sound`.

    Unlabelled segments go too, since the same speech is never in both subsets.
    """
    stored = Segment.objects.filter(recording__in=new)
    listened = stored.filter(recording__in=same_sound).values_list(*_PLACE, *_HEARD)
    heard = {row[: len(_PLACE)]: row[len(_PLACE) :] for row in listened}
    stored.delete()
    Recording.objects.filter(pk__in=new).update(clipped="", measured="", untranscribed_ms=0)
    _insert(new, LABELLED, lambda place: heard.get(place, (None, None, None)))

    ids = stored.order_by("pk").values_list("pk", flat=True)
    segments = zip(ids, chain(*new.values()), strict=True)
    texts = [(pk, one.text, fold(one.text), one.translation) for pk, one in segments]
    insert(SegmentText, ("segment", "text", "folded", "translation"), texts)
    refresh(new.keys())


@transaction.atomic
def replace_unlabelled(new: Mapping[int, Sequence[NewSegment]]) -> None:
    """These have been listened to already: one with no speech has that as its fault."""
    Segment.objects.filter(recording__in=new, subset=UNLABELLED).delete()
    Recording.objects.filter(pk__in=new).update(quality="", measured="")
    _insert(new, UNLABELLED, lambda place: (True, None, None))
    refresh(new.keys())


@transaction.atomic
def record_quality(recording_ids: Collection[int], figures: Mapping[int, Quality]) -> None:
    update(Segment, Quality._fields, figures)
    refresh(recording_ids)


@transaction.atomic
def record_speech(recording_ids: Collection[int], heard: Mapping[int, bool]) -> None:
    for answer in (True, False):
        ids = [segment_id for segment_id in heard if heard[segment_id] == answer]
        for segments in by_ids(Segment.objects.all(), ids):
            segments.update(has_speech=answer)
    refresh(recording_ids)


@transaction.atomic
def refresh(recording_ids: Collection[int]) -> None:
    """Derive the recordings' segment states, totals and blocks again."""
    locked = Recording.objects.select_for_update().filter(pk__in=recording_ids)
    recordings = list(
        locked.only("key", "duration_ms", "rest_reason", "clipped", "untranscribed_ms")
    )
    verdicts = _verdicts([recording.key for recording in recordings])

    rows = defaultdict(list)
    columns = ("pk", "recording", "subset", "reason", "fault", "names_person", "has_speech")
    segments = Segment.objects.filter(recording__in=recording_ids).order_by("pk")
    for row in segments.values_list(*columns, *RELEASED_FIELDS, named=True):
        rows[row.recording].append(row)

    moved: dict[State, list[int]] = defaultdict(list)
    totals, blocks = [], []
    for recording in recordings:
        own = rows[recording.pk]
        findings = [
            Findings(
                Span(row.start_ms, row.end_ms),
                row.digest,
                row.fault,
                row.names_person,
                row.has_speech,
            )
            for row in own
        ]

        ready, placed = defaultdict(list), []
        for row, state in zip(own, states(findings, verdicts[recording.key]), strict=True):
            placed.append((Span(row.start_ms, row.end_ms), state.reason, row.subset))
            if state != (row.reason, row.checked):
                moved[state].append(row.pk)
            if state.reason == Reason.READY:
                ready[row.subset].append(row._replace(checked=state.checked)[len(columns) :])

        totals += _totals(recording, placed)
        for subset, released in ready.items():
            blocks += blocks_of(recording.pk, subset, released)

    for state, ids in moved.items():
        for some in by_ids(Segment.objects.all(), ids):
            some.update(reason=state.reason, checked=state.checked)

    Total.objects.filter(recording__in=recording_ids).delete()
    Total.objects.bulk_create(totals)
    Block.objects.filter(recording__in=recording_ids).delete()
    Block.objects.bulk_create(blocks)


def blocks_of(recording_id: int, subset: str, ready: Iterable[Sequence[object]]) -> list[Block]:
    """`ready` holds the RELEASED_FIELDS of a recording's ready segments, in order of id."""
    grouped = defaultdict(list)
    for row in ready:
        grouped[Span._make(row[:2]).start // Block.LENGTH_MS].append(row)

    return [
        Block(
            recording_id=recording_id,
            subset=subset,
            index=index,
            ms=sum(Span._make(row[:2]).length for row in rows),
            digest=digest(rows),
        )
        for index, rows in grouped.items()
    ]


def _insert(
    new: Mapping[int, Sequence[NewSegment]],
    subset: str,
    heard_at: Callable[[tuple[object, ...]], Sequence[object]],
) -> None:
    names = ("speaker", "digest", "fault", "overlaps", "names_person", "tier")
    rows = []
    for recording_id, own in new.items():
        for one in own:
            place = (recording_id, *one.span, one.channel)
            found = (one.speaker_id, one.digest, one.fault, one.overlaps, one.names_person)
            rows.append(
                (*place, *found, one.tier_id, *heard_at(place), subset, Reason.UNCHECKED, False)
            )
    insert(Segment, (*_PLACE, *names, *_HEARD, "subset", "reason", "checked"), rows)


def _totals(recording: Recording, placed: list[tuple[Span, Reason, str]]) -> list[Total]:
    rest = Reason.SILENCE if recording.clipped else Reason(recording.rest_reason)
    sums = account(placed, recording.duration_ms, rest, recording.untranscribed_ms)
    return [
        Total(recording=recording, subset=subset, reason=reason, ms=ms, segments=count)
        for (reason, subset), (ms, count) in sums.items()
    ]


def _verdicts(recording_keys: list[str]) -> dict[str, dict[tuple[Span, str], bool]]:
    decisions = Decision.objects.filter(kind=Decision.Kind.SEGMENT, subject__in=recording_keys)
    columns = ("subject", "start_ms", "end_ms", "digest", "verdict")

    verdicts: dict[str, dict[tuple[Span, str], bool]] = defaultdict(dict)
    for key, start_ms, end_ms, judged, verdict in decisions.order_by("pk").values_list(*columns):
        verdicts[key][Span(start_ms or 0, end_ms or 0), judged] = verdict == "accept"
    return verdicts
