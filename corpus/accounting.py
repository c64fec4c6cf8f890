"""Where every second of some recordings went, and which files could not be used."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q, QuerySet

from corpus.gates import subset_bar, with_bar
from corpus.models import AnnotationFile, Archive, Build, Decision, Recording, Release
from corpus.pipeline.reasons import FINAL, WANTED, Reason
from corpus.pipeline.splits import DEV, MULTI
from corpus.pipeline.subsets import LABELLED, SUBSETS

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
    subsets: dict[str, Line]  # what is ready, again
    left_out: list[Line]

    @property
    def ms_in(self) -> int:
        return self.ready.ms + sum(line.ms for line in self.left_out)


def present(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    return recordings.exclude(exclusion=Reason.GONE)


class Standing(NamedTuple):
    """All about a recording that bears on the outcome of its time."""

    bar: str
    archive__only: str
    session__split: str
    quality: str

    def outcome(self, subset: str, reason: str) -> Reason:
        if self.bar in FINAL or (self.bar and reason in WANTED):
            return Reason(self.bar)
        if reason == Reason.READY:
            return Reason(subset_bar(subset, *self[1:]) or reason)
        if reason == Reason.SILENCE and self.quality == "reject":
            return Reason.NOISY  # the noise may well be why no speech was found
        return Reason(reason)


_CASE = (*Standing._fields, "totals__subset", "totals__reason")


def standing_of(recording: Recording) -> Standing:
    row = with_bar(Recording.objects.filter(pk=recording.pk)).values_list(*Standing._fields).get()
    return Standing(*row)


def account_of(recordings: QuerySet[Recording]) -> Account:
    return _account(_totals(recordings))


def accounts_by_recording(ids: Collection[int]) -> dict[int, Account]:
    totals = defaultdict(list)
    for total in _totals(Recording.objects.filter(pk__in=ids)):
        totals[total.recording].append(total)
    return {pk: _account(totals[pk]) for pk in ids}


def with_outcome(recordings: QuerySet[Recording], reason: Reason) -> QuerySet[Recording]:
    """The recordings behind one line of an account."""
    barred = with_bar(present(recordings))
    cases = Q(pk__in=[])
    for *standing, subset, own in barred.values_list(*_CASE).distinct():
        if own and Standing(*standing).outcome(subset, own) == reason:
            cases |= Q(*zip(_CASE, (*standing, subset, own), strict=True))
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


class _Total(NamedTuple):
    recording: int
    subset: str
    outcome: Reason
    ms: int
    segments: int


def _totals(recordings: QuerySet[Recording]) -> Iterator[_Total]:
    rows = with_bar(present(recordings)).values_list("pk", *_CASE, "totals__ms", "totals__segments")
    for pk, *standing, subset, reason, ms, segments in rows:
        if reason:
            yield _Total(pk, subset, Standing(*standing).outcome(subset, reason), ms, segments)


def _account(totals: Iterable[_Total]) -> Account:
    grouped = defaultdict(list)
    for total in totals:
        grouped[total.outcome].append(total)

    def line(reason: Reason, own: list[_Total]) -> Line:
        ms, segments = sum(one.ms for one in own), sum(one.segments for one in own)
        return Line(reason, ms, segments, len({one.recording for one in own}))

    ready = grouped.pop(Reason.READY, [])
    subsets = {name: [one for one in ready if one.subset == name] for name in SUBSETS}
    left_out = [line(reason, own) for reason, own in grouped.items()]
    return Account(
        ready=line(Reason.READY, ready),
        subsets={name: line(Reason.READY, own) for name, own in subsets.items() if own},
        left_out=sorted(left_out, key=lambda line: (-line.ms, line.reason)),
    )
