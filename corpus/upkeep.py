"""What a home may still need when it is opened, upgraded or restored. It picks up after a stop."""

from django.db import transaction
from django.utils.module_loading import import_string

from corpus import higher_apps
from corpus.models import Archive, Recording, Release, Removal, Segment, Tally, Total
from corpus.pipeline.reasons import Reason
from corpus.removal import ledger, unfinished
from corpus.rights.changing import end_embargoes


def bring_up_to_date() -> None:
    end_embargoes()

    untallied = Total.objects.filter(tally=None)
    if untallied.exists():
        _count_releases()
        while ids := list(untallied.values_list("recording", flat=True).distinct()[:100]):
            _derive(ids)

    _count_flags()

    if ledger.keys() - set(Removal.objects.exclude(finished_at=None).values_list("key", flat=True)):
        from corpus.removal.finishing import finish

        finish()

    for marker, name in higher_apps.FINISHERS.items():
        if unfinished.is_marked(marker):
            import_string(name)()

    if unfinished.is_marked(unfinished.SCRUB) or unfinished.is_marked(unfinished.BACKUPS):
        transaction.on_commit(unfinished.clear_traces)


@transaction.atomic
def _derive(recording_ids: list[int]) -> None:
    """For recordings that were built before they had tallies and passages."""
    from corpus.pipeline.histograms import speaking_rate
    from corpus.rows import overwrite, update
    from corpus.search.index import index_recordings
    from corpus.segments.derive import refresh
    from corpus.stages.gather import gather_at_once

    segments = Segment.objects.filter(recording__in=recording_ids, words__isnull=False)
    rows = segments.values_list("pk", "words__text", "start_ms", "end_ms")
    update(
        Segment, ["rate"], {pk: [speaking_rate(text, end - start)] for pk, text, start, end in rows}
    )

    recordings = list(
        Recording.objects.filter(pk__in=recording_ids).select_related("file", "session")
    )
    for recording in recordings:
        recording.set_names()
    overwrite(recordings, ["names"])

    index_recordings(recording_ids)
    Total.objects.filter(recording__in=recording_ids, tally=None).delete()
    refresh(recording_ids)

    finished = Archive.objects.exclude(
        pk__in=Recording.objects.filter(totals__isnull=False, totals__tally=None).values("archive")
    )
    for archive in finished.filter(recordings__in=recording_ids).distinct():
        gather_at_once(archive)


def _count_flags() -> None:
    """For recordings that were built before their flagged segments were counted."""
    held = (Reason.NO_SPEECH, Reason.DOUBTFUL, Reason.FAILS_CHECKS)
    tallies = Tally.objects.filter(release=None, reason__in=held, segments__gt=0)
    uncounted = Total.objects.filter(tally__in=tallies, recording__flag_counts=None)
    ids = sorted(set(uncounted.values_list("recording", flat=True)))
    for start in range(0, len(ids), 100):
        from corpus.segments.derive import refresh

        refresh(ids[start : start + 100])


def _count_releases() -> None:
    from corpus.releasing.shards import is_intact
    from corpus.tallies.of_releases import count_shards, retally_release

    for release in Release.objects.filter(tallies=None).defer("manifest"):
        count_shards(release.archive, list(filter(is_intact, release.shards.all())))
        retally_release(release)
