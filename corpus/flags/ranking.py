"""Checks, collections and recordings with their flagged segments. No segment is read for these."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet, Sum

from corpus import home
from corpus.flags.focus import Focus
from corpus.models import Collection, Recording, Tally
from corpus.pipeline.checks.confidence import CHECKS
from corpus.pipeline.flags import concern
from corpus.pipeline.reasons import EXCLUSIONS
from corpus.rows import by_ids
from corpus.statistics.scope import Asker


@dataclass(frozen=True)
class FlaggingCheck:
    check: str
    label: str
    points: int
    flagged: int
    waiting: int
    recordings: int


@dataclass(frozen=True)
class FlaggedCollection:
    """`recordings` counts those with a flagged segment."""

    collection_id: int
    collection: str
    flagged: int
    segments: int
    percent: float
    waiting: int
    recordings: int


@dataclass(frozen=True)
class FlaggedRecording:
    recording_id: int
    recording: str
    collection_id: int
    collection: str
    flagged: int
    segments: int
    percent: float
    waiting: int


def checks(user: Asker, focus: Focus) -> list[FlaggingCheck]:
    """Those that flag anything, whichever is in focus. The severest come first."""
    points = home.settings().checks.points
    rows = [
        FlaggingCheck(name, CHECKS[name].label, points.get(name, CHECKS[name].points), *sums)
        for name, *sums in _summed(focus.of_every_check(user), "name")
        if name in CHECKS
    ]
    return sorted(rows, key=lambda row: (row.points, -row.flagged, row.check))


def collections(user: Asker, focus: Focus) -> list[FlaggedCollection]:
    """The worst first."""
    tallies = Tally.objects.filter(release=None, subset=focus.subset)
    present = tallies.exclude(outcome__in=EXCLUSIONS)
    sizes = dict(present.values_list("collection").annotate(Sum("segments")))
    names = dict(Collection.objects.values_list("pk", "name"))

    rows = []
    for pk, flagged, waiting, recordings in _summed(focus.counts(user), "collection"):
        size = max(sizes.get(pk, 0), flagged)  # a build may have committed between the queries
        shares = (flagged, size, 100 * flagged / size, waiting, recordings)
        rows.append(FlaggedCollection(pk, names[pk], *shares))
    return sorted(rows, key=lambda row: (-concern(row.flagged, row.segments), row.collection_id))


def recordings(user: Asker, focus: Focus, places: slice) -> list[FlaggedRecording]:
    """The worst first."""
    columns = ("recording", "collection", "flagged", "segments", "waiting")
    counts = list(focus.counts(user).values_list(*columns)[places])

    paths = {
        pk: path
        for some in by_ids(Recording.objects.all(), [pk for pk, *_ in counts])
        for pk, path in some.values_list("pk", "file__path")
    }
    names = dict(Collection.objects.values_list("pk", "name"))
    return [
        FlaggedRecording(pk, paths[pk], home_id, names[home_id], n, size, 100 * n / size, waiting)
        for pk, home_id, n, size, waiting in counts
    ]


def _summed(counts: QuerySet[Any], by: str) -> list[tuple[Any, int, int, int]]:
    groups = counts.order_by().values_list(by)
    return list(groups.annotate(Sum("flagged"), Sum("waiting"), Count("pk")))
