"""Listen for speech, and for faults in the sound, in the segments that have not been heard yet."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, F, QuerySet

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Block, Job, Recording, Segment
from corpus.models.segments import unindexed
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span
from corpus.segments import service
from corpus.sources import Fault, audio_of, noting
from corpus.stages import compare, gather

_STRETCH_MS = 3 * Block.LENGTH_MS  # a long recording is shared between workers
_BATCH_SEGMENTS = 800


def plan(job: Job) -> Commit:
    recordings = job.build.archive.recordings.filter(file__fault="").exclude(exclusion=Reason.GONE)
    stretches = (
        service.unheard()
        .filter(recording__in=recordings)
        .values_list("recording", F("start_ms") / _STRETCH_MS)
        .annotate(count=Count("pk"))
        .order_by("recording")
    )
    weighted = [([recording_id, stretch], count) for recording_id, stretch, count in stretches]
    compare_texts, gather_words = compare.plan(job), gather.plan(job)

    def commit() -> None:
        compare_texts()  # the two kinds of check need not wait for each other
        queue.enqueue(job.build, "listen", queue.batched(weighted, _BATCH_SEGMENTS))
        gather_words()

    return commit


def listen(job: Job) -> Commit:
    from corpus.pipeline.audio.voice import has_speech  # loads onnxruntime
    from corpus.pipeline.checks.of_sound import check_sound

    recording_ids = {recording_id for recording_id, _ in job.items}
    recordings = Recording.objects.select_related("file__archive").in_bulk(recording_ids)

    annotated = Segment.objects.filter(unindexed(edit=None))
    spans_of = _by_recording(annotated, recording_ids, "start_ms", "end_ms")
    waiting = service.unheard().order_by("start_ms", "pk")
    unheard = _by_recording(waiting, recording_ids, "pk", "start_ms", "end_ms", "channel")

    heard: dict[int, tuple[bool, str]] = {}
    faults: list[Fault] = []
    for recording_id, stretch in job.items:
        rows = [row for row in unheard[recording_id] if row[1] // _STRETCH_MS == stretch]
        spans = [Span(start_ms, end_ms) for _, start_ms, end_ms, _ in rows]
        neighbours = list(map(Span._make, spans_of[recording_id]))

        file = recordings[recording_id].file
        with noting(file, faults), audio_of(file) as source:
            channels = [channel for *_, channel in rows]
            answers = has_speech(source, spans, channels, job.build.settings.audio)
            checks = map(" ".join, check_sound(source, spans, channels, neighbours))
            heard.update(
                zip((pk for pk, *_ in rows), zip(answers, checks, strict=True), strict=True)
            )

    def commit() -> None:
        service.record_sound(recording_ids, heard)
        Fault.save_all(faults)

    return commit


def _by_recording(
    segments: QuerySet[Segment], recording_ids: set[int], *columns: str
) -> dict[int, list[Any]]:
    """A query for each would cost more than hearing a short recording does."""
    found = defaultdict(list)
    for pk, *row in segments.filter(recording__in=recording_ids).values_list("recording", *columns):
        found[pk].append(row)
    return found
