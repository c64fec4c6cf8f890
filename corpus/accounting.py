"""Where every second of some recordings went, and which files could not be used."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from corpus.gates import with_bar
from corpus.models import AnnotationFile, Archive, Build, Decision, Recording, Release
from corpus.pipeline.reasons import FINAL, Reason
from corpus.pipeline.splits import DEV, MULTI

NO_AUDIO = "No recording was found for it. Put the recording beside it, or link it in ELAN."


@dataclass(frozen=True)
class Line:
    reason: Reason
    ms: int
    segments: int
    recordings: int


@dataclass(frozen=True)
class Account:
    ready: Line
    left_out: list[Line]

    @property
    def ms_in(self) -> int:
        return self.ready.ms + sum(line.ms for line in self.left_out)


def present(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    return recordings.exclude(exclusion=Reason.GONE)


def outcome(bar: str, reason: str) -> Reason:
    """Of some time in a recording: its own reason, unless the recording's bar comes first."""
    return Reason(bar if bar in FINAL or (bar and reason == Reason.READY) else reason)


def account_of(recordings: QuerySet[Recording]) -> Account:
    barred = with_bar(present(recordings))
    columns = ("pk", "bar", "totals__reason", "totals__ms", "totals__segments")
    return _account(row for row in barred.values_list(*columns) if row[2])


def account_of_one(recording: Recording, bar: str) -> Account:
    """From its totals, which a list can prefetch."""
    totals = recording.totals.all()
    return _account((recording.pk, bar, one.reason, one.ms, one.segments) for one in totals)


def with_outcome(recordings: QuerySet[Recording], reason: Reason) -> QuerySet[Recording]:
    """The recordings behind one line of an account."""
    barred = with_bar(present(recordings))
    cases = Q(pk__in=[])
    for bar, own in barred.exclude(totals=None).values_list("bar", "totals__reason").distinct():
        if outcome(bar, own) == reason:
            cases |= Q(bar=bar, totals__reason=own)
    return recordings.filter(pk__in=barred.filter(cases).values("pk"))


def file_problems(archive: Archive) -> list[tuple[str, str]]:
    """Each file that could not be used, or not wholly, with the cause."""
    files = archive.files.filter(is_present=True)
    alone = files.filter(annotation_file__state=AnnotationFile.State.NO_AUDIO)
    problems = [
        *files.exclude(fault="").values_list("path", "fault"),
        *((path, NO_AUDIO) for path in alone.values_list("path", flat=True)),
        *((path, message) for path, message in archive.notices),
    ]
    return sorted(problems, key=lambda problem: problem[0])


def train_only_languages(release: Release) -> list[str]:
    places = set(release.shards.values_list("language", "split"))
    return sorted({code for code, split in places if split != MULTI and (code, DEV) not in places})


def decisions_new_in(release: Release) -> QuerySet[Decision]:
    """Those made between the builds of the release before it and of this one."""
    builds = Build.objects.filter(release__archive=release.archive_id).order_by("pk")
    starts = builds.values("started_at")
    decisions = release.archive.decisions.filter(made_at__lte=starts.filter(release=release)[:1])
    if release.version > 1:
        before = starts.filter(release__version=release.version - 1)
        decisions = decisions.filter(made_at__gt=before[:1])
    return decisions.order_by("pk")


def _account(totals: Iterable[tuple[int, str, str, int, int]]) -> Account:
    ms, segments = Counter[Reason](), Counter[Reason]()
    recordings = defaultdict(set)
    for recording_id, bar, reason, own_ms, own_segments in totals:
        result = outcome(bar, reason)
        ms[result] += own_ms
        segments[result] += own_segments
        recordings[result].add(recording_id)

    def line(reason: Reason) -> Line:
        return Line(reason, ms[reason], segments[reason], len(recordings[reason]))

    left_out = sorted(ms.keys() - {Reason.READY}, key=lambda reason: (-ms[reason], reason))
    return Account(line(Reason.READY), [line(reason) for reason in left_out])
