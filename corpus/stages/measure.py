"""Estimate SNR and C50, count untranscribed speech, and judge untranscribed recordings by them."""

from collections import defaultdict
from typing import TYPE_CHECKING

import msgspec
from django.db.models import F
from django.db.models.functions import Concat

from corpus.catalogue.rulings import Kind, Rulings
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Decision, Job, Recording
from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.quality.settings import QualitySettings
from corpus.pipeline.quality.verdict import Quality, judge, overall
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span, Timeline, covered
from corpus.rows import by_ids, overwrite
from corpus.segments import service
from corpus.sources import Fault, audio_of, noting
from corpus.tallies.keeping import retally

if TYPE_CHECKING:
    from corpus.pipeline.audio.source import Source

_BATCH_MS = 20 * 60_000
_LEAST_GAP_MS = 2000  # a shorter one is a pause, or the ends of its neighbours
_WINDOWS, _WINDOW_MS = 20, 5000  # heard in a recording that has no segments


def plan(job: Job) -> Commit:
    recordings = job.build.archive.recordings.filter(exclusion="", file__fault="")
    stale = recordings.exclude(measured=Concat(F("segmented"), F("clipped")))
    lengths = list(stale.order_by("-duration_ms").values_list("pk", "duration_ms"))
    return lambda: queue.enqueue(job.build, "measure", queue.batched(lengths, _BATCH_MS))


def measure(job: Job) -> Commit:
    measured: list[Recording] = []
    clips: dict[int, Quality] = {}
    faults: list[Fault] = []
    for recording in Recording.objects.filter(pk__in=job.items).select_related("file__archive"):
        with noting(recording.file, faults), audio_of(recording.file) as source:
            clips |= _measure(recording, source, job.build.settings.audio)
            measured.append(recording)

    def commit() -> None:
        overwrite(measured, ["snr", "c50", "untranscribed_ms", "measured"])
        service.record_quality([recording.pk for recording in measured], clips)
        Fault.save_all(faults)

    return commit


def judge_recordings(job: Job) -> Commit:
    rulings, settings = Rulings(job.build.archive.pk), job.build.settings.quality
    changed = defaultdict(list)
    recordings = job.build.archive.recordings.exclude(clipped="").select_related("file")
    for recording in recordings.defer("fields", "file__facts"):
        decided = rulings.verdict(Kind.QUALITY, recording.key, recording.file.digest)
        if (verdict := decided or _verdict(recording, settings)) != recording.quality:
            changed[verdict].append(recording.pk)

    def commit() -> None:
        since = Decision.standing(kind=Kind.QUALITY, pk__gt=max(rulings.ids, default=0))
        undecided = Recording.objects.exclude(key__in=since.values("subject"))
        for verdict, ids in changed.items():
            for rows in by_ids(undecided, ids):
                rows.update(quality=verdict)
                retally(rows)

    return commit


def _measure(recording: Recording, source: "Source", settings: AudioSettings) -> dict[int, Quality]:
    """Sets the recording's own figures, and returns those of segments that had none."""
    from corpus.pipeline.audio.voice import has_speech, speech_spans
    from corpus.pipeline.quality.estimate import estimate

    every = list(recording.segments.order_by("start_ms", "pk"))
    speech = [one for one in every if not one.fault]
    new = [one for one in speech if one.snr is None]
    estimates = estimate(source, [one.span for one in new], [one.channel for one in new])
    found = {one.pk: quality for one, quality in zip(new, estimates, strict=True)}

    clips = [
        (found.get(one.pk) or Quality(one.snr or 0, one.c50 or 0), one.span.length)
        for one in speech
        if one.has_speech
    ]
    if not clips:
        step = max(recording.duration_ms // _WINDOWS, _WINDOW_MS)
        starts = range(0, recording.duration_ms, step)
        windows = [Span(at, min(at + _WINDOW_MS, recording.duration_ms)) for at in starts]
        heard = has_speech(source, windows, [None] * len(windows), settings)
        windows = [window for window, answer in zip(windows, heard, strict=True) if answer]
        clips = [(one, _WINDOW_MS) for one in estimate(source, windows, [None] * len(windows))]
    recording.snr, recording.c50 = overall(clips) if clips else (None, None)

    recording.untranscribed_ms = 0
    if recording.rest_reason == Reason.BETWEEN:
        for gap in Timeline(one.span for one in every).gaps(Span(0, recording.duration_ms)):
            if gap.length >= _LEAST_GAP_MS:
                recording.untranscribed_ms += covered(speech_spans(source, gap, settings))

    recording.measured = recording.segmented + recording.clipped
    return found


def _verdict(recording: Recording, settings: QualitySettings) -> str:
    """The margin of doubt is our estimator's error, so it does not apply to the user's figures."""
    if recording.given_snr is not None:
        settings = msgspec.structs.replace(settings, snr_error_db=0)
    if recording.given_c50 is not None:
        settings = msgspec.structs.replace(settings, c50_error_db=0)
    return judge(*recording.figures, settings)
