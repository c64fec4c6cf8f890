"""Choosing the tiers to try, and the recordings to try them against."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import F, Q, QuerySet

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import AnnotationFile, Archive, Job, Recording, Tier
from corpus.models.statistics import FlagCount
from corpus.pipeline.digests import digest
from corpus.pipeline.flags import HELD_BACK
from corpus.pipeline.subsets import LABELLED
from corpus.rows import by_ids
from experiments.alignment.hearing import checkpoint_of
from experiments.matching.models import TierFit, subject_of
from review.queues import doubtful_tiers

State = AnnotationFile.State
Trial = tuple[Tier, Recording, int]  # with the time origin

_VERSION = 1  # raise it when the same tier and sound give another fit
_MOST_OFFERED, _MOST_OTHERS, _MOST_TIERS = 10, 5, 12  # for one annotation file
_BATCH_TRIALS = 12

_FEWEST_FLAGGED = 5  # and half of its segments, for a recording's pairing to be in doubt
_SPARE_MS = 60_000  # and half again: how much longer than its annotations another recording may be


def plan(job: Job) -> Commit:
    archive = job.build.archive
    method = digest(_VERSION, checkpoint_of(job.build).identity)
    stored = TierFit.objects.filter(recording__archive=archive)
    done = {
        row[:2]: row[2:]
        for row in stored.values_list("tier", "recording", "subject", "method", "pk")
    }

    recordings = _audible(archive)
    trials = [*_of_pairings(archive, recordings), *_of_tiers(archive, recordings)]
    origins = {
        (tier, recording): origin_ms for tier, recording, origin_ms in trials
    }  # one fit each
    stale, kept = [], set()
    for (tier, recording), origin_ms in origins.items():
        *inputs, pk = done.get((tier.pk, recording.pk), [None])
        if inputs == [subject_of(tier, recording, origin_ms), method]:
            kept.add(pk)
        else:
            stale.append([tier.pk, recording.pk, origin_ms, method])

    def commit() -> None:
        for some in by_ids(TierFit.objects.all(), {pk for *_, pk in done.values()} - kept):
            some.delete()
        batches = queue.batched(((item, 1) for item in stale), _BATCH_TRIALS)
        queue.enqueue(job.build, "match", batches)

    return commit


def _audible(archive: Archive) -> dict[str, Recording]:
    recordings = archive.recordings.filter(exclusion="", is_held=False, file__fault="")
    related = recordings.select_related("file", "session").defer("fields", "file__facts")
    return {recording.key: recording for recording in related.order_by("key")}


def _of_pairings(archive: Archive, recordings: dict[str, Recording]) -> Iterator[Trial]:
    """A file's best tier, against the recordings that are offered and a few that lack a text."""
    flagged = FlagCount.objects.filter(recording__archive=archive, subset=LABELLED, name=HELD_BACK)
    suspect = flagged.filter(flagged__gte=_FEWEST_FLAGGED, segments__lte=2 * F("flagged"))
    is_open = Q(state__in=[State.TIE, State.OVERRUN, State.NO_AUDIO, State.MISTIMED])
    is_open |= Q(state=State.PAIRED, recording__in=suspect.values("recording"))

    files = AnnotationFile.objects.filter(file__archive=archive)
    taken = set(
        files.filter(state=State.PAIRED).exclude(is_open).values_list("recording", flat=True)
    )
    free = defaultdict(list)
    for recording in sorted(recordings.values(), key=lambda one: one.duration_ms):
        if recording.pk not in taken:
            free[recording.session.collection_id].append(recording)

    for best, *_ in _tiers_by_file(files.filter(is_open)):
        annotated = best.annotation_file
        origins = {one["recording"]: one["origin_ms"] for one in annotated.candidates}
        offered = [recordings[key] for key in origins if key in recordings]
        others = [
            one
            for one in free[annotated.collection_id]
            if annotated.end_ms - 1000 <= one.duration_ms <= 1.5 * annotated.end_ms + _SPARE_MS
            and one.key not in origins
        ]
        for recording in offered[:_MOST_OFFERED] + others[:_MOST_OTHERS]:
            yield best, recording, origins.get(recording.key, 0)


def _of_tiers(archive: Archive, recordings: dict[str, Recording]) -> Iterator[Trial]:
    """The tiers of each file that has a doubtful one, against its recording."""
    by_id = {recording.pk: recording for recording in recordings.values()}
    doubtful = doubtful_tiers().values("annotation_file")
    files = AnnotationFile.objects.filter(file__archive=archive, pk__in=doubtful)

    for tiers in _tiers_by_file(files):
        annotated = tiers[0].annotation_file
        if recording := by_id.get(annotated.recording_id or 0):
            for place, tier in enumerate(tiers):
                if place < _MOST_TIERS or tier.outcome == Tier.Outcome.REVIEW:
                    yield tier, recording, annotated.origin_ms


def _tiers_by_file(files: QuerySet[AnnotationFile]) -> list[list[Tier]]:
    """Those with annotations, the best first."""
    tiers = Tier.objects.filter(annotation_file__in=files.filter(file__fault=""), annotations__gt=0)
    related = tiers.select_related("annotation_file").defer("reasons")

    by_file = defaultdict(list)
    for tier in related.order_by("annotation_file", "-score", "position"):
        by_file[tier.annotation_file_id].append(tier)
    return list(by_file.values())
