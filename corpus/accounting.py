"""Where every second of some recordings went, and which files could not be used."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet, Sum

from corpus.models import AnnotationFile, Archive, Build, Decision, Recording, Release, Tally, Total
from corpus.pipeline.reasons import GAPS, Reason
from corpus.pipeline.splits import DEV, MULTI
from corpus.pipeline.subsets import LABELLED, SUBSETS

NO_AUDIO = "No recording was found for it. Put the recording beside it, or link it in ELAN."
_SUMS = ("ms", "segments", "recordings_with")


@dataclass(frozen=True)
class Line:
    reason: Reason
    ms: int
    segments: int
    recordings: int


@dataclass(frozen=True)
class Account:
    ready: Line
    subsets: dict[str, Line]  # what is ready, again
    left_out: list[Line]

    @property
    def ms_in(self) -> int:
        return self.ready.ms + sum(line.ms for line in self.left_out)


def present(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    return recordings.exclude(exclusion=Reason.GONE)


def live_tallies() -> QuerySet[Tally]:
    return Tally.objects.filter(release=None).exclude(outcome=Reason.GONE)


def account_of(tallies: QuerySet[Tally]) -> Account:
    sums = (Sum(name) for name in _SUMS)
    return _account(tallies.values_list("subset", "outcome").annotate(*sums))


def accounts_by_recording(ids: Collection[int]) -> dict[int, Account]:
    totals = Total.objects.filter(recording__in=ids)
    own = defaultdict(list)
    for pk, *total in totals.values_list("recording", "subset", "tally__outcome", "ms", "segments"):
        own[pk].append((*total, 0))
    return {pk: _account(own[pk]) for pk in ids}


def accounts_by_collection(ids: Collection[int]) -> dict[int, Account]:
    tallies = live_tallies().filter(collection__in=ids)
    sums = (Sum(name) for name in _SUMS)
    own = defaultdict(list)
    for pk, *total in tallies.values_list("collection", "subset", "outcome").annotate(*sums):
        own[pk].append(tuple(total))
    return {pk: _account(own[pk]) for pk in ids}


def outcomes_in(recording: Recording) -> dict[tuple[str, str], Reason]:
    """What becomes of its segments, by their subset and their own reason."""
    totals = recording.totals.values_list("subset", "reason", "tally__outcome")
    return {(subset, reason): Reason(outcome) for subset, reason, outcome in totals}


def file_problems(archive: Archive) -> list[tuple[str, str]]:
    """Each file that could not be used, or not wholly, with the cause."""
    files = archive.files.filter(is_present=True)
    alone = files.filter(annotation_file__state=AnnotationFile.State.NO_AUDIO)
    problems = [
        *files.filter(fault__gt="").values_list("path", "fault"),
        *((path, NO_AUDIO) for path in alone.values_list("path", flat=True)),
        *((path, message) for path, message in archive.notices),
    ]
    return sorted(problems, key=lambda problem: problem[0])


def train_only_languages(release: Release) -> list[str]:
    places = set(release.shards.filter(subset=LABELLED).values_list("language", "split"))
    return sorted({code for code, split in places if split != MULTI and (code, DEV) not in places})


def decisions_new_in(release: Release) -> QuerySet[Decision]:
    """Those made between the builds of the release before it and of this one."""
    starts = Build.objects.filter(archive=release.archive_id).order_by("pk").values("started_at")
    decisions = release.archive.decisions.filter(
        undone_at=None, made_at__lte=starts.filter(release=release)[:1]
    )
    before = starts.filter(release__version__lt=release.version).order_by("-release__version", "pk")
    if before.exists():
        decisions = decisions.filter(made_at__gt=before[:1])
    return decisions.order_by("pk")


def paths_of(archive: Archive, decisions: Iterable[Decision]) -> dict[str, str]:
    """Of the recordings that the decisions are on, by key."""
    recordings = archive.recordings.filter(key__in={one.recording_key for one in decisions})
    return dict(recordings.exclude(exclusion=Reason.REMOVED).values_list("key", "file__path"))


def _account(totals: Iterable[tuple[Any, ...]]) -> Account:
    """Each total is a subset, an outcome, and its milliseconds, segments and recordings."""
    grouped = defaultdict(list)
    for subset, outcome, *sums in totals:
        grouped[Reason(outcome)].append((subset, sums))

    def line(reason: Reason, own: list[tuple[str, list[int]]]) -> Line:
        return Line(reason, *(sum(sums[index] for _, sums in own) for index in range(3)))

    ready = grouped.pop(Reason.READY, [])
    subsets = {name: [one for one in ready if one[0] == name] for name in SUBSETS}
    left_out = [line(reason, own) for reason, own in grouped.items()]
    left_out.sort(key=lambda line: (-line.ms, line.reason))
    if not ready:  # gaps are never why there is nothing at all
        left_out.sort(key=lambda line: line.reason in GAPS)

    return Account(
        ready=line(Reason.READY, ready),
        subsets={name: line(Reason.READY, own) for name, own in subsets.items() if own},
        left_out=left_out,
    )
