"""Look for annotation files that are out of time as a whole, and hold them back."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import msgspec
from django.db.models import Prefetch, QuerySet

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import AnnotationFile, Archive, Build, Job, Recording, Tier, Timing
from corpus.pipeline.annotations.utterances import utterances
from corpus.pipeline.digests import digest
from corpus.pipeline.realignment.hearing import Line
from corpus.pipeline.realignment.retiming import Proposal, marks_of
from corpus.pipeline.realignment.settings import RealignmentSettings
from corpus.pipeline.realignment.whole_file import find_retiming
from corpus.sources import Fault, document_as_written, noting
from corpus.stages import set_aside
from corpus.stages.catalogue import catalogue
from experiments.alignment.hearing import listener_of
from experiments.realignment.hearing import hearing_of, method_of, spelt

if TYPE_CHECKING:
    from experiments.networks.listening import Listener

_BATCH_MS = 10 * 60_000

give_up = set_aside.recording


def plan(job: Job) -> Commit:
    files = _stale(_undecided(job.build), job.build)
    stale = {recording.pk: recording.duration_ms for _, recording, _ in files}
    return lambda: queue.enqueue(job.build, "time-files", queue.batched(stale.items(), _BATCH_MS))


def time_files(job: Job) -> Commit:
    build, listener = job.build, listener_of(job)
    files = _undecided(build).filter(recording__in=job.items)

    timings = []
    faults: list[Fault] = []
    for annotated, recording, inputs in _stale(files, build):
        with noting(annotated.file, faults):
            lines = _lines_of(annotated, listener)
            with noting(recording.file, faults):
                found = _proposal(annotated, recording, lines, listener, build.settings.realignment)
                stored = msgspec.json.decode(msgspec.json.encode(found))
                timings.append(Timing(annotation_file=annotated, inputs=inputs, proposal=stored))

    def commit() -> None:
        for timing in timings:
            timing.save()
        if any(one.proposal != one.annotation_file.proposal for one in timings):
            Archive.objects.filter(pk=build.archive.pk).update(catalogued="")
        Fault.save_all(faults)

    return commit


def hold_mistimed(job: Job) -> Commit:
    """The catalogue is what holds a file back, so it is made again if a proposal has changed."""
    return (lambda: None) if job.build.archive.catalogued else catalogue(job)


def _undecided(build: Build) -> QuerySet[AnnotationFile]:
    """Those that overrun their recordings are among them: an offset is one cause of that."""
    files = AnnotationFile.objects.filter(
        recording__archive=build.archive_id,
        recording__exclusion="",
        recording__file__fault="",
        file__fault="",
        is_timing_decided=False,
    )
    accepted = Tier.objects.filter(outcome=Tier.Outcome.ACCEPT).defer("reasons", "traits")
    related = files.select_related("file__archive", "recording__file__archive", "timing")
    related = related.defer("file__facts", "recording__fields").order_by("pk")
    return related.prefetch_related(Prefetch("tiers", accepted.order_by("position")))


def _stale(
    files: QuerySet[AnnotationFile], build: Build
) -> Iterator[tuple[AnnotationFile, Recording, str]]:
    """Each with its recording, and the digest of what its timing depends on."""
    method, least_lines = method_of(build), build.settings.realignment.min_lines
    for annotated in files.iterator(chunk_size=500):
        recording, tiers = annotated.recording, annotated.tiers.all()
        if not recording or sum(one.annotations for one in tiers) < least_lines:
            continue

        sound = (recording.key, recording.file.digest, recording.file.removed)
        text = (annotated.digest, annotated.origin_ms, [tier.name for tier in tiers])
        inputs, timing = digest(method, sound, text), getattr(annotated, "timing", None)
        if not timing or timing.inputs != inputs:
            yield annotated, recording, inputs


def _lines_of(annotated: AnnotationFile, listener: "Listener") -> list[Line]:
    document = document_as_written(annotated.file)
    return [
        Line(one.span.shifted(annotated.origin_ms), spelt(one.text, listener).tokens, tier.channel)
        for tier in annotated.tiers.all()
        for one in utterances(document, tier.name)
        if not one.is_placeholder
    ]


def _proposal(
    annotated: AnnotationFile,
    recording: Recording,
    lines: list[Line],
    listener: "Listener",
    settings: RealignmentSettings,
) -> Proposal | None:
    with hearing_of(recording, listener) as hearing:
        found = find_retiming(lines, annotated.origin_ms, hearing, settings)

    return found and Proposal(
        retiming=found.retiming,
        recording=recording.key,
        duration_ms=recording.duration_ms,
        origin_ms=annotated.origin_ms,
        file_digest=annotated.digest,
        marks=marks_of(line.span.shifted(-annotated.origin_ms) for line in lines),
        lines_heard=found.lines_heard,
        lines_fitting=found.lines_fitting,
    )
