"""Storing the segments that come of people's work on untranscribed speech."""

from collections.abc import Collection, Mapping, Sequence

from django.db.models import Q, QuerySet

from corpus.models import Archive, Decision, Recording, Segment, SegmentText, Speaker
from corpus.pipeline.edits import Edit, Judged, Part
from corpus.pipeline.histograms import speaking_rate
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span, Timeline
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.pipeline.transcriptions import Line, Placed, lay_out
from corpus.rows import by_ids

BY_EAR = Q(edit__isnull=False, tier=None)  # of a segment that no file and no model made

_IDENTITY = ("edit", "start_ms", "end_ms", "digest", "speaker__key", "fault", "from_draft")


def lay_transcriptions(
    recording: Recording, edits: Mapping[int, Edit], rejected: Collection[Judged]
) -> bool:
    """Returns whether any segment came or went. A clip that gives way keeps its row."""
    current = recording.segments.filter(fault__in=["", Reason.REPLACED])
    columns = ("pk", "start_ms", "end_ms", "digest", "fault", "overlaps")

    def kept(rows: QuerySet[Segment], more: str) -> list[tuple[int, Span, str, bool, str]]:
        return [
            (pk, Span(start, end), fault, overlaps, value)
            for pk, start, end, digest, fault, overlaps, value in rows.values_list(*columns, more)
            if Judged(Span(start, end), digest) not in rejected
        ]

    clips = kept(current.filter(subset=UNLABELLED, edit=None), "speaker__key")
    annotated = kept(current.filter(subset=LABELLED).exclude(BY_EAR), "words__text")
    lines = {Line(span, text): pk for pk, span, *_, text in annotated}
    machine_made = [Part(span, "", speaker) for _, span, *_, speaker in clips]
    layout = lay_out(edits, machine_made, list(lines), bool(recording.clipped))

    unlabelled = recording.segments.filter(subset=UNLABELLED, edit=None)
    cut_up = {clips[position][0] for position in layout.cut_up}
    mark_replaced(unlabelled, cut_up)

    drafted = [lines[line] for line, part in layout.taken_in.items() if part.from_draft]
    for some in by_ids(recording.segments.filter(from_draft=False), drafted):
        some.update(from_draft=True)

    shared = Timeline(span for _, span, _, overlaps, _ in clips if overlaps)
    return _store(recording, layout.placed, shared)


def mark_replaced(own: QuerySet[Segment], replaced: set[int]) -> None:
    """Of `own`, just those with these ids are replaced."""
    before = set(own.filter(fault=Reason.REPLACED).values_list("pk", flat=True))
    for some in by_ids(own, replaced - before):
        some.update(fault=Reason.REPLACED)
    for some in by_ids(own, before - replaced):
        some.update(fault="")


def kept_for_training(archive: Archive) -> set[str]:
    """The split keys of sessions that people have begun to transcribe here, or from drafts.

    Holding one out would withdraw its untranscribed speech, and test a model on its own guesses.
    """
    sessions = archive.recordings.values_list("session__split_key", flat=True)
    decided = Decision.objects.filter(kind=Decision.Kind.SEGMENT, name="")
    begun = Segment.objects.filter(edit__in=decided, subset=LABELLED)
    return {
        *sessions.filter(pk__in=begun.values("recording")),
        *sessions.filter(pk__in=Segment.objects.filter(from_draft=True).values("recording")),
        *sessions.filter(annotation_files__tiers__is_drafted=True),
    }


def _store(recording: Recording, placed: Sequence[Placed], shared: Timeline) -> bool:
    """`shared` has the clips in which someone else speaks too."""
    wanted = {}
    for number, part, fault in placed:
        fault = Reason.OUTSIDE if part.span.end > recording.duration_ms else fault
        wanted[number, *part.span, part.judged.digest, part.speaker, fault, part.from_draft] = part

    stored = {
        row[1:]: row[0] for row in recording.segments.filter(BY_EAR).values_list("pk", *_IDENTITY)
    }
    for some in by_ids(
        Segment.objects.all(), [stored[key] for key in stored.keys() - wanted.keys()]
    ):
        some.delete()

    new = {key: part for key, part in wanted.items() if key not in stored}
    # A copy of the recording in another archive may never have been diarized.
    speakers = {key: voice(recording, key, "") for key in {part.speaker for part in new.values()}}
    segments = Segment.objects.bulk_create(
        Segment(
            recording=recording,
            subset=LABELLED if part.text else UNLABELLED,
            edit_id=number,
            speaker=speakers[part.speaker],
            start_ms=part.span.start,
            end_ms=part.span.end,
            digest=part.judged.digest,
            fault=fault,
            names_person=part.names_person,
            from_draft=part.from_draft,
            overlaps=any(2 * one.length >= part.span.length for one in shared.within(part.span)),
            has_speech=True,
            rate=speaking_rate(part.text, part.span.length),
        )
        for (number, *_, fault, _), part in new.items()
    )
    SegmentText.objects.bulk_create(
        SegmentText(segment=segment, text=part.text)
        for segment, part in zip(segments, new.values(), strict=True)
        if part.text
    )
    return stored.keys() != wanted.keys()


def voice(recording: Recording, key: str, name: str) -> Speaker:
    """Nobody in particular."""
    fields = {"identity": f"voice {key}", "name": name, "public_name": Speaker.pseudonym(key)}
    return Speaker.objects.get_or_create(fields, archive_id=recording.archive_id, key=key)[0]
