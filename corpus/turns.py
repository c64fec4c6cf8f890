"""Which recordings are diarized, and the turns that were found in them."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from corpus import algorithms, home
from corpus.gates import releasable
from corpus.models import Build, Recording, Tier
from corpus.pipeline.digests import digest
from corpus.pipeline.reasons import Reason
from corpus.releasing.orders import recipe_of


def for_unlabelled(build: Build) -> QuerySet[Recording]:
    """Never one whose tier or pairing awaits review, nor by default one with a transcription.

    A file of drafts transcribes only the lines that were corrected, and so leaves the rest.
    """
    partly = Q(rest_reason=Reason.BETWEEN)
    if not build.settings.unlabelled.from_partly_transcribed:
        drafted = Tier.objects.filter(is_drafted=True, annotation_file__recording__isnull=False)
        partly &= Q(pk__in=drafted.values("annotation_file__recording"))

    untranscribed = Q(rest_reason__in=[Reason.UNANNOTATED, Reason.NO_TRANSCRIPTION])
    recordings = build.archive.recordings.filter(untranscribed | partly, file__fault="")
    return recordings.filter(exclusion="").exclude(totals__reason=Reason.CONFLICT)


def to_diarize(build: Build, linked: bool) -> list[tuple[int, int]]:
    """The id and milliseconds of each recording whose turns are wanted and not up to date."""
    if build.errand_id:
        wanted = Recording.objects.filter(pk=build.errand_id)
    else:
        wanted = releasable(for_unlabelled(build), recipe_of(build).purpose)

    columns = ("pk", "duration_ms", "file__digest", "turns__inputs")
    return [
        (pk, duration_ms)
        for pk, duration_ms, audio, stored in wanted.order_by("-duration_ms").values_list(*columns)
        if stored not in (turns_inputs(audio, True, build), turns_inputs(audio, linked, build))
    ]


def turns_inputs(audio_digest: str, linked: bool, build: Build) -> str:
    return digest(algorithms.TURNS, audio_digest, linked, build.settings.diarization)


def has_turns(recording: Recording) -> bool:
    return Recording.objects.filter(pk=recording.pk, turns__audio=recording.file.digest).exists()


def as_eaf(recording: Recording) -> bytes:
    from corpus.pipeline.diarization.turns_eaf import turns_eaf

    media = recording.file.place
    is_video = (recording.file.facts or {}).get("is_video", False)
    settings = home.settings().clips
    return turns_eaf(recording.turns.diarization, media, is_video, settings, timezone.now())
