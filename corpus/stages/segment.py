"""Turn each recording's accepted tiers into segments."""

from collections import defaultdict
from functools import cache

from django.db.models import F, Q, QuerySet, Sum

from corpus import algorithms
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Build, Collection, Job, Recording, Tier
from corpus.pipeline.annotations.utterances import utterances
from corpus.pipeline.digests import digest
from corpus.pipeline.privacy import Names
from corpus.pipeline.reasons import Reason
from corpus.pipeline.segments import AcceptedTier, Draft, draft_segments
from corpus.rows import overwrite
from corpus.segments import service
from corpus.sources import Fault, document_of, noting

_BATCH_ANNOTATIONS = 2000


def plan_segments(build: Build) -> None:
    stale = build.archive.recordings.exclude(exclusion__in=[Reason.GONE, Reason.DAMAGED])
    used = Q(annotation_files__tiers__speaker__isnull=False)
    sizes = stale.exclude(segmented=F("inputs")).annotate(
        size=Sum("annotation_files__tiers__annotations", filter=used, default=0)
    )
    batches = queue.batched(sizes.values_list("pk", "size"), _BATCH_ANNOTATIONS)
    queue.enqueue(build, "segment", batches)


def segment(job: Job) -> Commit:
    settings = job.build.settings
    recordings = Recording.objects.filter(pk__in=job.items).select_related("file", "session")
    tiers = _accepted_tiers(job.items).in_bulk()

    by_file = defaultdict(list)
    for tier in tiers.values():
        by_file[tier.annotation_file].append(tier)

    faults: list[Fault] = []
    accepted = defaultdict(list)
    for annotated, own in by_file.items():
        with noting(annotated.file, faults):
            document = document_of(annotated.file)
            for tier in own:
                spoken = utterances(document, tier.name, tier.translation)
                speaker = tier.speaker.name if tier.speaker else ""
                accepted[annotated.recording_id].append(
                    AcceptedTier(tier.pk, annotated.key, speaker, annotated.origin_ms, spoken)
                )

    @cache
    def names_in(collection_id: int) -> Names:
        return Names(
            Collection.objects.get(pk=collection_id).private_names, job.build.archive.private_names
        )

    new, same_sound = {}, []
    for recording in recordings:
        drafts = draft_segments(
            accepted[recording.pk],
            recording.duration_ms,
            recording.preferred_version,
            names_in(recording.session.collection_id).in_text,
            settings,
        )
        new[recording.pk] = [_new_segment(draft, tiers[draft.tier.id]) for draft in drafts]

        sound = digest(algorithms.SOUND, recording.file.digest, settings.audio)
        same_sound += [recording.pk] if sound == recording.sound else []
        recording.sound, recording.segmented = sound, recording.inputs

    passages = service.passages_for(new)

    def commit() -> None:
        service.replace_labelled(new, passages, same_sound)
        overwrite(list(recordings), ["sound", "segmented"])
        Fault.save_all(faults)

    return commit


def _new_segment(draft: Draft, tier: Tier) -> service.NewSegment:
    return service.NewSegment(
        span=draft.span,
        speaker_id=tier.speaker_id,
        digest=draft.digest,
        fault=draft.fault or "",
        overlaps=draft.overlaps,
        names_person=draft.names_person,
        tier_id=tier.pk,
        channel=tier.channel,
        text=draft.text,
        translation=draft.translation,
        from_draft=tier.is_drafted,
    )


def _accepted_tiers(recording_ids: list[int]) -> QuerySet[Tier]:
    """The catalogue gives a speaker to just those tiers that yield segments."""
    tiers = Tier.objects.filter(annotation_file__recording__in=recording_ids).exclude(speaker=None)
    related = tiers.select_related("speaker", "annotation_file__file__archive")
    return related.defer("reasons", "annotation_file__file__facts").order_by(
        "annotation_file__key", "position"
    )
