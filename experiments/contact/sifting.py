"""Judge what was heard in each segment against its language's others in the collection."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from corpus import algorithms
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Archive, Finding, Job
from corpus.pipeline.checks.found.contact import SPOKEN
from corpus.pipeline.contact.spoken import Ear, LogProbs
from corpus.pipeline.digests import digest
from corpus.pipeline.subsets import LABELLED
from corpus.segments.findings import record_findings
from corpus.stages.compare import kin_of_row
from experiments.contact import stretches
from experiments.contact.models import Hearing, Sifting
from experiments.contact.switch import NOT_HEARD

_GROUP = ("recording__session__collection", "recording__language")
_BATCH_STRETCHES, _BATCH_RECORDINGS = 200, 50
_SAMPLE_STRETCHES = 500


class _Stretch(NamedTuple):
    hearing: Hearing
    lengths_ms: dict[int, int]  # by the segments' ids
    rows: LogProbs


def plan(job: Job) -> Commit:
    build, subset = job.build, stretches.subset_of(job)
    if any(note.startswith(NOT_HEARD) for note in build.notes):
        return lambda: None  # what earlier builds found stands

    groups = defaultdict(list)
    hearings = _hearings(build.archive, subset).order_by("pk")
    for collection, language, *heard in hearings.values_list(*_GROUP, "pk", "sound", "segments"):
        groups[collection, language].append(heard)

    siftings = Sifting.objects.filter(collection__archive=build.archive, subset=subset)
    stored = {row[:2]: row[2] for row in siftings.values_list("collection", "language", "inputs")}
    stale = []
    for group, heard in groups.items():
        inputs = digest(algorithms.CONTACT_SPEECH, build.settings.contact.sought, heard)
        if stored.pop(group, "") != inputs:
            stale.append(([*group, inputs], len(heard)))

    mixed = _recordings_of(_findings(build.archive).filter(recording__language_count__gt=1))

    def commit() -> None:
        for collection, language in stored:
            siftings.filter(collection=collection, language=language).delete()
        record_findings(mixed, [SPOKEN.name], {})
        queue.enqueue(build, f"sift-{subset}", queue.batched(stale, _BATCH_STRETCHES))

    return commit


def sift(job: Job) -> Commit:
    archive, subset = job.build.archive, stretches.subset_of(job)
    found, touched = {}, set()
    for collection, language, _ in job.items:
        group = dict(zip(_GROUP, (collection, language), strict=True))
        hearings = _hearings(archive, subset).filter(**group)
        stored = _findings(archive).filter(**group)
        touched |= _recordings_of(stored)
        for segment, evidence in stored.exclude(segment__subset=subset).values_list(
            "segment", "evidence"
        ):
            found[segment, SPOKEN.name] = evidence

        sample = list(_sample(hearings))
        if not sample:
            continue

        codes, sought = sample[0].hearing.codes, job.build.settings.contact.sought
        alike = np.concatenate([rows for hearing, _, rows in sample if hearing.codes == codes])
        ear = Ear(alike, codes.split(), sought, kin_of_row(language))
        for hearing, lengths, rows in _read(hearings.filter(subset=subset, codes=codes)):
            ids = list(lengths)
            for number, heard in ear.foreign(rows, list(lengths.values())).items():
                found[ids[number], SPOKEN.name] = heard._asdict()
                touched.add(hearing.recording_id)

    def commit() -> None:
        record_findings(touched, [SPOKEN.name], found)
        for collection, language, inputs in job.items:
            Sifting.objects.update_or_create(
                {"inputs": inputs}, collection_id=collection, language_id=language, subset=subset
            )

    return commit


def plan_forgetting(job: Job) -> Commit:
    """It has been turned off. What was heard stays, in case it is turned on again."""
    archive = job.build.archive
    flagged = [(pk, 1) for pk in sorted(_recordings_of(_findings(archive)))]

    def commit() -> None:
        Sifting.objects.filter(collection__archive=archive).delete()
        queue.enqueue(job.build, "forget-contact", queue.batched(flagged, _BATCH_RECORDINGS))

    return commit


def forget(job: Job) -> Commit:
    return lambda: record_findings(job.items, [SPOKEN.name], {})


def _hearings(archive: Archive, subset: str) -> QuerySet[Hearing]:
    """Labelled segments help to show what is usual, but never depend on unlabelled ones."""
    recordings = stretches.recordings_in(archive)
    return Hearing.objects.filter(recording__in=recordings, subset__in={LABELLED, subset})


def _findings(archive: Archive) -> QuerySet[Finding]:
    return Finding.objects.filter(name=SPOKEN.name, recording__archive=archive)


def _recordings_of(findings: QuerySet[Finding]) -> set[int]:
    return set(findings.values_list("recording", flat=True))


def _sample(hearings: QuerySet[Hearing]) -> Iterator[_Stretch]:
    """The order of digests is a random one, and the same in every home."""
    return islice(_read(hearings.order_by("sound", "stretch", "subset")), _SAMPLE_STRETCHES)


def _read(hearings: QuerySet[Hearing]) -> Iterator[_Stretch]:
    """Each that has segments now. One may be erased at any moment."""
    for pk in list(hearings.values_list("pk", flat=True)):
        for hearing in Hearing.objects.filter(pk=pk):
            clips = stretches.clips_of(hearing)
            places = stretches.places_in(hearing.recording_id, hearing.subset, hearing.stretch)
            heard = {segment: place for segment, place in places.items() if place in clips}
            if heard:
                lengths = {segment: end - start for segment, (start, end, _) in heard.items()}
                rows = [np.frombuffer(clips[one], stretches.PRECISION) for one in heard.values()]
                yield _Stretch(hearing, lengths, np.array(rows, np.float32))
