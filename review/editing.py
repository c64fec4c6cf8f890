"""Accepting, rejecting, correcting, splitting and merging segments."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import msgspec
from django.db.models import QuerySet

from corpus.models import Decision, Recording, Segment, Speaker
from corpus.pipeline.digests import digest
from corpus.pipeline.edits import Edit, Judged, Part
from corpus.pipeline.errors import Refusal
from corpus.pipeline.spans import Span
from corpus.pipeline.subsets import LABELLED
from corpus.pipeline.text import nfc
from corpus.playback import MAX_MS
from corpus.segments.derive import refresh
from review.decisions import on_recording, verdict_of
from review.models import Action

SOMEONE_ELSE = "someone-else"
MAX_PARTS = 50
MAX_TEXT_LENGTH = 20_000

_LEAST_MS = 20
_MERGE_GAP_MS = 5000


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
    """What it can be merged with: the same speaker's next segment, if that is near."""
    later = segment.recording.segments.filter(
        subset=segment.subset,
        speaker=segment.speaker_id,
        fault="",
        start_ms__gt=segment.start_ms,
        start_ms__lte=segment.end_ms + _MERGE_GAP_MS,
    )
    return later.order_by("start_ms").first()


def tidied(typed: Sequence[Typed]) -> list[Typed]:
    """Browsers send line breaks as CR LF."""
    return sorted(one._replace(text=nfc(one.text.replace("\r\n", "\n")).strip()) for one in typed)


def decide_segment(action: Action, segment: Segment, accept: bool) -> None:
    _log(action, segment, verdict_of(accept), None)


def edit_segment(action: Action, segments: Sequence[Segment], typed: Sequence[Typed]) -> None:
    """Put `typed` in the place of `segments`, and accept it."""
    check(segments, typed)
    recording = segments[0].recording

    # Half of an utterance is not what its translation says.
    translations = [_words(segment)[1] for segment in segments]
    translation = " ".join(translations) if len(typed) == 1 and all(translations) else ""
    parts = [Part(one.span, one.text, translation, one.speaker) for one in typed]
    if any(part.speaker == SOMEONE_ELSE for part in parts):
        key = _new_speaker(recording).key
        parts = [replace(one, speaker=key) if one.speaker == SOMEONE_ELSE else one for one in parts]

    # A segment that is itself an edit's part brings that edit's sources, and its other parts.
    sources: set[Judged] = set()
    redone = {Judged(segment.span, segment.digest) for segment in segments}
    for earlier in {segment.edit for segment in segments if segment.edit}:
        edit = msgspec.convert(earlier.detail, Edit)
        sources.update(edit.sources)
        parts += [part for part in edit.parts if part.judged not in redone]
    sources.update(Judged(one.span, one.digest) for one in segments if not one.edit_id)

    edit = Edit(tuple(sorted(sources)), tuple(sorted(parts, key=lambda part: part.span)))
    _log(action, segments[0], "accept", msgspec.to_builtins(edit))


def check(segments: Sequence[Segment], typed: Sequence[Typed]) -> None:
    recording, is_labelled = segments[0].recording, segments[0].subset == LABELLED
    known = {SOMEONE_ELSE, *speakers_of(recording).values_list("key", flat=True)}
    if not 1 <= len(typed) <= MAX_PARTS:
        raise Refusal(f"A segment can be split into at most {MAX_PARTS} parts.")

    for span, text, speaker in typed:
        if span.start < 0 or span.end > recording.duration_ms:
            raise Refusal("A part lies outside the recording.")
        if not _LEAST_MS <= span.length <= MAX_MS:
            raise Refusal("A part must end after it starts, and last ten minutes at most.")
        if bool(text) != is_labelled or len(text) > MAX_TEXT_LENGTH or not is_writable(text):
            raise Refusal(f"Each part needs its text, of up to {MAX_TEXT_LENGTH:,} characters.")
        if speaker not in known:
            raise Refusal("That speaker is not in this recording.")

    if any(
        one.span.overlap(two.span) and one.speaker == two.speaker for one, two in pairwise(typed)
    ):
        raise Refusal("Two parts by one speaker overlap.")


def is_writable(text: str) -> bool:
    """XML has no place for control characters."""
    return not any(letter < " " and letter not in "\t\n" for letter in text)


def _log(action: Action, segment: Segment, verdict: str, detail: object) -> None:
    recording = segment.recording
    action.log(
        on_recording(
            recording,
            Decision.Kind.SEGMENT,
            name=segment.tier.name if segment.tier else "",
            start_ms=segment.start_ms,
            end_ms=segment.end_ms,
            digest=segment.digest,
            verdict=verdict,
            detail=detail,
        )
    )
    refresh_everywhere(recording.key)


def refresh_everywhere(recording_key: str) -> None:
    """A decision follows its recording into every archive that holds it."""
    holders = Recording.objects.filter(key=recording_key, totals__isnull=False)
    refresh(set(holders.values_list("pk", flat=True)))


def _words(segment: Segment) -> tuple[str, str]:
    if segment.subset != LABELLED:
        return "", ""
    return segment.words.text, segment.words.translation


def _new_speaker(recording: Recording) -> Speaker:
    number = speakers_of(recording).count() + 1
    key = digest("someone else", recording.key, number)[:16]
    names = {"name": f"Speaker {number}", "public_name": Speaker.pseudonym(key)}
    fields = {"identity": f"voice {key}", **names}
    return Speaker.objects.get_or_create(fields, archive_id=recording.archive_id, key=key)[0]
