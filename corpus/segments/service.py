"""Storing what the machine makes of a recording and finds in its segments."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Recording, Segment, SegmentText
from corpus.models.segments import unindexed
from corpus.pipeline.histograms import speaking_rate
from corpus.pipeline.quality.verdict import Quality
from corpus.pipeline.reasons import Reason
from corpus.pipeline.segments import translation_digest
from corpus.pipeline.spans import Span
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.rows import insert, update
from corpus.search.index import NewPassage, passages_of, replace_passages
from corpus.segments.derive import refresh

_PLACE = ("recording", "start_ms", "end_ms", "channel")
_HEARD = ("has_speech", "sound_checks", "snr", "c50")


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
    from_draft: bool = False


def passages_for(new: Mapping[int, Sequence[NewSegment]]) -> list[NewPassage]:
    """The segments have no ids yet, so their positions in `new` stand in."""
    positions, lines = count(), {}
    for recording_id, own in new.items():
        in_time = sorted(
            (one.span.start, next(positions), one.text, one.translation) for one in own
        )
        lines[recording_id] = [line[1:] for line in in_time]
    return passages_of(lines)


@transaction.atomic(savepoint=False)
def replace_labelled(
    new: Mapping[int, Sequence[NewSegment]],
    passages: Sequence[NewPassage],
    same_sound: Collection[int],
) -> None:
    """What was heard stands for the recordings in `same_sound`.

    Unlabelled segments go too, since the same speech is never in both subsets.
    """
    stored = Segment.objects.filter(recording__in=new)
    listened = stored.filter(unindexed(edit=None), recording__in=same_sound)
    rows = listened.values_list(*_PLACE, *_HEARD)
    heard = {row[: len(_PLACE)]: row[len(_PLACE) :] for row in rows}
    stored.delete()
    Recording.objects.filter(pk__in=new).update(clipped="", measured="", untranscribed_ms=0)
    _insert(new, LABELLED, lambda place: heard.get(place, (None, "", None, None)))

    ids = list(stored.order_by("pk").values_list("pk", flat=True))
    segments = zip(ids, chain(*new.values()), strict=True)
    texts = [(pk, one.text, one.translation) for pk, one in segments]
    insert(SegmentText, ("segment", "text", "translation"), texts)
    numbered = [one._replace(segment_ids=[ids[at] for at in one.segment_ids]) for one in passages]
    replace_passages(new.keys(), numbered)
    refresh(new.keys())


@transaction.atomic(savepoint=False)
def replace_unlabelled(new: Mapping[int, Sequence[NewSegment]]) -> None:
    """These have been listened to already: one with no speech has that as its fault."""
    Segment.objects.filter(recording__in=new, subset=UNLABELLED).delete()
    Recording.objects.filter(pk__in=new).update(quality="", measured="")
    _insert(new, UNLABELLED, lambda place: (True, "", None, None))
    refresh(new.keys())


@transaction.atomic(savepoint=False)
def record_quality(recording_ids: Collection[int], figures: Mapping[int, Quality]) -> None:
    update(Segment, Quality._fields, figures)
    refresh(recording_ids)


@transaction.atomic(savepoint=False)
def record_sound(recording_ids: Collection[int], heard: Mapping[int, tuple[bool, str]]) -> None:
    update(Segment, ("has_speech", "sound_checks"), heard)
    refresh_once_heard(recording_ids)


@transaction.atomic(savepoint=False)
def record_text_checks(recording_ids: Collection[int], fired: Mapping[int, str]) -> None:
    update(Segment, ("text_checks",), {pk: (names,) for pk, names in fired.items()})
    refresh_once_heard(recording_ids)


def unheard() -> QuerySet[Segment]:
    return Segment.objects.filter(has_speech=None, fault="")


def refresh_once_heard(recording_ids: Collection[int]) -> None:
    """A long recording is checked in many jobs, of which only the last need derive it again."""
    unfinished = unheard().filter(recording__in=recording_ids).values_list("recording", flat=True)
    refresh({*recording_ids} - {*unfinished.distinct()})


def _insert(
    new: Mapping[int, Sequence[NewSegment]],
    subset: str,
    heard_at: Callable[[tuple[object, ...]], Sequence[object]],
) -> None:
    names = ("speaker", "digest", "fault", "overlaps", "names_person", "tier", "from_draft")
    fixed = {"subset": subset, "text_checks": "", "reason": Reason.UNCHECKED, "checked": False}
    rows = []
    for recording_id, own in new.items():
        for one in own:
            place = (recording_id, *one.span, one.channel)
            found = (one.speaker_id, one.digest, one.fault, one.overlaps, one.names_person)
            rows.append(
                (
                    *place,
                    *found,
                    one.tier_id,
                    one.from_draft,
                    translation_digest(one.translation),
                    speaking_rate(one.text, one.span.length),
                    *heard_at(place),
                    *fixed.values(),
                )
            )
    insert(Segment, (*_PLACE, *names, "translation_digest", "rate", *_HEARD, *fixed), rows)
