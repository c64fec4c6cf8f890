"""Trying a few of a tier's lines against a recording."""

from dataclasses import replace
from functools import cache, partial

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Job, Recording, Tier
from corpus.pipeline.annotations.utterances import utterances
from corpus.pipeline.matching import match_of
from corpus.sources import document_of, noting
from experiments.alignment.hearing import heard, listener_of
from experiments.matching.models import TierFit, subject_of


def match(job: Job) -> Commit:
    listener, read = listener_of(job), cache(document_of)
    spell = cache(listener.speller.spell)
    tiers = Tier.objects.select_related("annotation_file__file__archive")
    recordings = Recording.objects.select_related("file__archive")

    fits = []
    for number, (tier_id, recording_id, origin_ms, method) in enumerate(job.items):
        queue.report(job, number, len(job.items))
        tier = tiers.filter(pk=tier_id).first()
        recording = recordings.filter(pk=recording_id, exclusion="").first()
        if not (tier and recording):  # removed meanwhile
            continue

        # A bad file costs this evidence only. The stages that need the file report it.
        with noting(recording.file, []):
            lines = [
                replace(one, span=one.span.shifted(origin_ms))
                for one in utterances(read(tier.annotation_file.file), tier.name)
            ]
            channel = tier.channel if recording.pk == tier.annotation_file.recording_id else None
            hear = partial(heard, listener, recording.file, channel=channel)
            fit, count = match_of(lines, recording.duration_ms, spell, hear)

            judged = {"subject": subject_of(tier, recording, origin_ms), "method": method}
            place = {"tier": tier, "recording": recording, "origin_ms": origin_ms}
            fits.append(TierFit(**place, **judged, fit=fit, lines=count))

    def commit() -> None:
        still_there = set(tiers.filter(pk__in=[one.tier_id for one in fits]).values_list("pk"))
        as_heard = recordings.filter(pk__in=[one.recording_id for one in fits], exclusion="")
        removed = dict(as_heard.values_list("pk", "removed"))
        TierFit.objects.bulk_create(
            one
            for one in fits
            if (one.tier_id,) in still_there
            and removed.get(one.recording_id) == one.recording.removed
        )

    return commit


def do_without(job: Job, cause: str) -> None:
    queue.note(job.build, f"A doubtful tier could not be tried against a recording. {cause}")
