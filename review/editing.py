"""Accepting, rejecting, correcting, splitting and merging segments."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec
from django.db.models import Q, QuerySet

from corpus.models import Decision, Recording, Segment, Speaker
from corpus.pipeline.digests import digest
from corpus.pipeline.edits import Edit, Judged, Part
from corpus.pipeline.errors import Refusal
from corpus.pipeline.privacy import Names
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span
from corpus.pipeline.subsets import LABELLED
from corpus.pipeline.text import nfc
from corpus.playback import MAX_MS
from corpus.segments.derive import refresh
from corpus.segments.transcribed import voice
from review.decisions import on_recording, verdict_of
from review.models import Action

SOMEONE_ELSE = "someone-else"
MAX_PARTS = 50
MAX_TEXT_LENGTH = 20_000

_LEAST_MS = 20
_MERGE_GAP_MS = 5000


class NamesPerson(Refusal):
    """The person may insist."""


class Typed(NamedTuple):
    """One part, as the editor sends it."""

    span: Span
    text: str
    speaker: str  # a key, or SOMEONE_ELSE


def as_typed(segment: Segment) -> Typed:
    return Typed(segment.span, _words(segment)[0], segment.speaker.key)


def speakers_of(recording: Recording) -> QuerySet[Speaker]:
    heard = Segment.objects.filter(recording=recording).values("speaker")
    return Speaker.objects.filter(pk__in=heard).order_by("name", "pk")


def following(segment: Segment) -> Segment | None:
    """What it can be merged with: the same speaker's next segment, if near and not rejected."""
    later = segment.recording.segments.filter(
        tier__isnull=segment.is_by_ear,
        speaker=segment.speaker_id,
        fault="",
        start_ms__gt=segment.start_ms,
        start_ms__lte=segment.end_ms + _MERGE_GAP_MS,
    )
    found = later.order_by("start_ms").first()
    return found if found and found.reason != Reason.REJECTED else None


def decisions_about(recording_key: str, tier: str, span: Span) -> QuerySet[Decision]:
    """An edit gives a segment another address, so what was decided is found by time."""
    same_line = Decision.objects.filter(
        kind=Decision.Kind.SEGMENT, subject=recording_key, name=tier
    )
    return same_line.filter(start_ms__lt=span.end, end_ms__gt=span.start)


def tidied(typed: Sequence[Typed]) -> list[Typed]:
    """Browsers send line breaks as CR LF."""
    return sorted(one._replace(text=nfc(one.text.replace("\r\n", "\n")).strip()) for one in typed)


def decide_segment(action: Action, segment: Segment, accept: bool) -> None:
    _log(action, segment, verdict_of(accept), None)


def edit_segment(
    action: Action, segments: Sequence[Segment], typed: Sequence[Typed], from_draft: bool = False
) -> None:
    """Put `typed`, which has passed `check`, in the place of `segments`, and accept it."""
    recording, names = segments[0].recording, _names(segments[0].recording)
    translation = " ".join(_words(segment)[1] for segment in segments) if len(typed) == 1 else ""
    parts = [Part(*one, names_person=names.in_text(f"{one.text}\n{translation}")) for one in typed]
    if any(part.speaker == SOMEONE_ELSE for part in parts):
        key = _new_speaker(recording).key
        parts = [replace(one, speaker=key) if one.speaker == SOMEONE_ELSE else one for one in parts]

    if segments[0].is_by_ear:
        edit = _transcription(segments, parts, from_draft)
    else:
        edit = _correction(segments, parts)
    _log(action, segments[0], "accept", msgspec.to_builtins(edit))


def _transcription(segments: Sequence[Segment], parts: list[Part], from_draft: bool) -> Edit:
    from_draft = from_draft or any(segment.from_draft for segment in segments)
    return Edit(
        sources=tuple(Judged(segment.span, segment.digest) for segment in segments),
        parts=tuple(replace(part, from_draft=from_draft and bool(part.text)) for part in parts),
        heard_ms=segments[0].recording.duration_ms,
    )


def _correction(segments: Sequence[Segment], parts: list[Part]) -> Edit:
    """A segment that is itself an edit's part brings that edit's sources, and its other parts."""
    sources: set[Judged] = set()
    redone = {Judged(segment.span, segment.digest) for segment in segments}
    for earlier in {segment.edit for segment in segments if segment.edit}:
        edit = msgspec.convert(earlier.detail, Edit)
        sources.update(edit.sources)
        parts += [
            replace(part, is_carried=True) for part in edit.parts if part.judged not in redone
        ]
    sources.update(Judged(one.span, one.digest) for one in segments if not one.edit_id)

    first = segments[0]
    tier = first.edit.detail["tier"] if first.edit and first.edit.detail else _tier_name(first)
    return Edit(tuple(sorted(sources)), tuple(sorted(parts, key=lambda part: part.span)), tier)


def check(segments: Sequence[Segment], typed: Sequence[Typed]) -> None:
    """Of speech that no file transcribes, a part with no text stays untranscribed."""
    recording, needs_text = segments[0].recording, not segments[0].is_by_ear
    known = {SOMEONE_ELSE, *speakers_of(recording).values_list("key", flat=True)}
    if not 1 <= len(typed) <= MAX_PARTS:
        raise Refusal(f"A segment can be split into at most {MAX_PARTS} parts.")

    for span, text, speaker in typed:
        if span.start < 0 or span.end > recording.duration_ms:
            raise Refusal("A part lies outside the recording.")
        if not _LEAST_MS <= span.length <= MAX_MS:
            raise Refusal("A part must end after it starts, and last ten minutes at most.")
        if (needs_text and not text) or len(text) > MAX_TEXT_LENGTH or not _is_writable(text):
            raise Refusal(f"Each part needs its text, of up to {MAX_TEXT_LENGTH:,} characters.")
        if speaker not in known:
            raise Refusal("That speaker is not in this recording.")

    if not all(any(one.span.overlap(merged.span) for one in typed) for merged in segments[1:]):
        raise Refusal("No part reaches the merged segment. Discard the changes to undo the merge.")
    _check_overlaps(segments, typed)


def check_names(recording: Recording, texts: Iterable[str]) -> None:
    if any(map(_names(recording).in_text, texts)):
        raise NamesPerson("This names a participant. Accept it again if it may be released so.")


def _check_overlaps(segments: Sequence[Segment], typed: Sequence[Typed]) -> None:
    """The same speech must not be released twice. An overlap that the file has is let be.

    An untranscribed clip gives way to what is made by ear, and that gives way to a file's line.
    """
    others = segments[0].recording.segments.filter(fault="")
    others = others.exclude(pk__in=[segment.pk for segment in segments])
    if segments[0].is_by_ear:
        others = others.filter(subset=LABELLED)

    for index, (span, _, speaker) in enumerate(typed):
        rivals = Q(speaker__key=speaker) | Q(tier__isnull=not segments[0].is_by_ear)
        near = others.filter(rivals, start_ms__lt=span.end, end_ms__gt=span.start)
        before = [one.span for one in segments if one.speaker.key == speaker]
        is_grown = any(span.overlap(one.span) > sum(map(one.span.overlap, before)) for one in near)
        if is_grown or any(
            span.overlap(one.span) and speaker == one.speaker for one in typed[:index]
        ):
            raise Refusal(
                "One speaker's segments cannot overlap. Merge them, or move the other first."
            )


def _is_writable(text: str) -> bool:
    """XML has no place for control characters."""
    return not any(letter < " " and letter not in "\t\n" for letter in text)


def decision_on(segment: Segment, verdict: str, detail: object = None) -> Decision:
    return on_recording(
        segment.recording,
        Decision.Kind.SEGMENT,
        name=_tier_name(segment),
        start_ms=segment.start_ms,
        end_ms=segment.end_ms,
        digest=segment.digest,
        verdict=verdict,
        detail=detail,
    )


def refresh_everywhere(recording_keys: Collection[str]) -> None:
    """A decision may follow its recording into other archives that hold it."""
    holders = Recording.objects.filter(key__in=recording_keys, totals__isnull=False)
    refresh(set(holders.values_list("pk", flat=True)))


def _log(action: Action, segment: Segment, verdict: str, detail: object) -> None:
    action.log(decision_on(segment, verdict, detail))
    refresh_everywhere([segment.recording.key])


def _names(recording: Recording) -> Names:
    return Names(recording.session.collection.private_names, recording.archive.private_names)


def _tier_name(segment: Segment) -> str:
    return segment.tier.name if segment.tier else ""


def _words(segment: Segment) -> tuple[str, str]:
    if segment.subset != LABELLED:
        return "", ""
    return segment.words.text, segment.words.translation


def _new_speaker(recording: Recording) -> Speaker:
    number = speakers_of(recording).count() + 1
    key = digest("someone else", recording.key, number)[:16]
    return voice(recording, key, f"Speaker {number}")
