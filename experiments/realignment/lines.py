"""Time the words of each transcribed segment, and propose boundaries where its own are poor."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django.db.models import Count, QuerySet

from corpus.jobs import queue, stretches
from corpus.jobs.kinds import Commit
from corpus.models import Finding, Job, Recording, Segment, WordTimes
from corpus.pipeline.checks.found.boundaries import CLIPPED_SPEECH, SLACK_BOUNDARY, checks
from corpus.pipeline.realignment.boundaries import better_boundaries
from corpus.pipeline.realignment.hearing import Line
from corpus.pipeline.realignment.settings import RealignmentSettings
from corpus.pipeline.realignment.words import Place, word_times
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span, Timeline
from corpus.pipeline.subsets import LABELLED
from corpus.rows import by_ids
from corpus.segments.findings import record_findings
from corpus.sources import Fault, noting
from corpus.stages import set_aside
from experiments.alignment import aligner_of
from experiments.alignment.hearing import listener_of
from experiments.realignment.hearing import hearing_of, method_of, spelt

if TYPE_CHECKING:
    from experiments.networks.listening import Listener

_BATCH_SEGMENTS, _BATCH_FORGOTTEN = 300, 10_000
_NAMES = [check.name for check in checks]

Evidence = dict[tuple[int, str], dict[str, Any]]  # by segment id and check

give_up = set_aside.stretch


def plan(job: Job) -> Commit:
    if not aligner_of(job.build):
        timed = job.build.archive.recordings.filter(segments__word_times__isnull=False)
        sizes = list(timed.values_list("pk").annotate(Count("segments")).order_by("pk"))
        batches: list[list[int]] = list(queue.batched(sizes, _BATCH_FORGOTTEN))
        return lambda: queue.enqueue(job.build, "forget-words", batches)

    recordings = job.build.archive.recordings.filter(file__fault="", exclusion="")
    untimed = _untimed(method_of(job.build)).filter(recording__in=recordings)
    weighted = stretches.weighed(untimed, Count("pk"))
    return lambda: queue.enqueue(job.build, "time-words", queue.batched(weighted, _BATCH_SEGMENTS))


def time_words(job: Job) -> Commit:
    method, listener = method_of(job.build), listener_of(job)
    recording_ids = {recording_id for recording_id, _ in job.items}
    recordings = Recording.objects.select_related("file__archive").in_bulk(recording_ids)

    words: dict[int, list[Place]] = {}
    found: Evidence = {}
    faults: list[Fault] = []
    for recording_id, stretch in job.items:
        segments = stretches.starting_in(_untimed(method), recording_id, stretch)
        recording, settings = recordings[recording_id], job.build.settings.realignment
        with noting(recording.file, faults):
            for pk, places, evidence in _realigned(recording, segments, listener, settings):
                words[pk] = places
                found |= evidence

    def commit() -> None:
        _store_words(words, method)

        # Other jobs have the rest of a long recording, and earlier builds its unchanged segments.
        stored = Finding.objects.filter(recording__in=recording_ids, name__in=_NAMES)
        rows = stored.values_list("segment", "name", "evidence")
        kept = {(pk, name): evidence for pk, name, evidence in rows if pk not in words}
        record_findings(recording_ids, _NAMES, kept | found)
        Fault.save_all(faults)

    return commit


def forget(job: Job) -> Commit:
    """Once the aligner is turned off."""

    def commit() -> None:
        WordTimes.objects.filter(segment__recording__in=job.items).delete()
        record_findings(job.items, _NAMES, {})

    return commit


def _untimed(method: str) -> QuerySet[Segment]:
    return Segment.objects.filter(subset=LABELLED, fault="").exclude(word_times__inputs=method)


def _realigned(
    recording: Recording,
    segments: QuerySet[Segment],
    listener: "Listener",
    settings: RealignmentSettings,
) -> Iterator[tuple[int, list[Place], Evidence]]:
    every = recording.segments.filter(subset=LABELLED).exclude(fault=Reason.REPLACED)
    spans = [*every.values_list("start_ms", "end_ms"), *recording.removed]
    taken = Timeline(map(Span._make, spans))

    with hearing_of(recording, listener) as hearing:
        for segment in segments.select_related("words").order_by("start_ms"):
            text, span, channel = segment.words.text, segment.span, segment.channel
            spelling, evidence = spelt(text, listener), {}

            line = Line(span, spelling.tokens, channel)
            if not segment.edit_id and (
                better := better_boundaries(line, taken, hearing, settings)
            ):
                check = CLIPPED_SPEECH if better.is_clipped else SLACK_BOUNDARY
                start_ms, end_ms = better.span
                evidence[segment.pk, check.name] = {"start_ms": start_ms, "end_ms": end_ms}
            yield segment.pk, word_times(text, spelling, span, channel, hearing), evidence


def _store_words(words: dict[int, list[Place]], method: str) -> None:
    """A segment may have been edited or removed meanwhile."""
    for some in by_ids(Segment.objects.all(), words):
        WordTimes.objects.filter(segment__in=some).delete()
        WordTimes.objects.bulk_create(
            WordTimes(segment_id=pk, inputs=method, places=words[pk])
            for pk in some.values_list("pk", flat=True)
        )
