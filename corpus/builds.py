"""Starting and stopping builds, and how far one has come."""

import os
from dataclasses import dataclass
from pathlib import Path

import msgspec
from django.db import transaction
from django.db.models import Case, Count, F, Min, Q, Sum, When

from corpus import home
from corpus.jobs import kinds, queue
from corpus.models import Archive, Build, Job, Recording
from corpus.pipeline.errors import Refusal
from corpus.pipeline.files import FileKind
from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.release.folder import check_writable
from corpus.pipeline.subsets import LABELLED
from corpus.tallies.keeping import retally


@dataclass(frozen=True)
class Step:
    label: str
    done: float
    total: int


def add_archive(folder: Path, out: Path, defaults: dict[str, str], only: str = "") -> Archive:
    """Remember where the folder's releases go, and the flags that fill its empty metadata."""
    defaults = {name: value.strip() for name, value in defaults.items() if value.strip()}
    if "access" in defaults and not parse_access(defaults["access"]):
        raise Refusal(f"--access is open, user or subscriber, not {defaults['access']!r}.")

    folder, out = folder.resolve(), out.resolve()
    _check_places(folder, out)
    _follow_move(folder)
    archive, _ = Archive.objects.update_or_create(
        path=str(folder), defaults={"out": str(out), "defaults": defaults, "only": only}
    )
    return archive


@transaction.atomic
def start_build(archive: Archive, new_splits: bool = False) -> Build:
    """Takes over from any unfinished build of the archive, whose finished work it reuses."""
    _check_places(Path(archive.path), Path(archive.out))

    earlier = archive.builds.filter(errand=None)
    for unfinished in earlier.filter(state=Build.State.RUNNING):
        queue.end(unfinished, Build.State.CANCELLED, "A later build took over.")
    Job.objects.filter(build__in=earlier).delete()
    if new_splits:
        archive.sessions.update(split="")
        retally(archive.recordings.all())

    stages = [*kinds.LABELLING]
    if archive.only != LABELLED:
        stages += ["consider-early", *kinds.DIARIZING, *kinds.MEASURING]
    return _start(Build(archive=archive, stages=[*stages, *kinds.RELEASING]))


@transaction.atomic
def start_errand(recording: Recording) -> Build:
    """Find one recording's turns, whatever its rights and whether or not it is transcribed."""
    stages = [*kinds.DIARIZING, "finish-errand"]
    running = recording.errands.filter(state=Build.State.RUNNING).first()
    return running or _start(Build(archive=recording.archive, errand=recording, stages=stages))


def cancel_build(build: Build) -> None:
    queue.end(build, Build.State.CANCELLED, "It was stopped. The next build picks up from there.")


def has_ended(build: Build) -> bool:
    return not Build.objects.filter(pk=build.pk, state=Build.State.RUNNING).exists()


def progress(build: Build) -> list[Step]:
    share = Case(When(state=Job.State.DONE, then=1.0), default=F("share_done"))
    jobs = build.jobs.exclude(state=Job.State.ABANDONED).values_list("kind")
    counts = jobs.annotate(done=Sum(share), total=Count("pk"), first=Min("pk")).order_by("first")
    steps = [Step(kinds.KINDS[kind].label, done, total) for kind, done, total, _ in counts]
    return [step for step in steps if step.label]


def unbuilt_decisions(archive: Archive) -> int:
    """How many were made or undone after the latest complete build began."""
    complete = archive.builds.filter(state__in=[Build.State.RELEASED, Build.State.EMPTY])
    latest = complete.order_by("pk").last()
    if not latest:
        return archive.decisions.filter(undone_at=None).count()

    made = Q(made_at__gt=latest.started_at, undone_at=None)
    undone = Q(made_at__lte=latest.started_at, undone_at__gt=latest.started_at)
    return archive.decisions.filter(made | undone).count()


def _follow_move(folder: Path) -> None:
    """An archive whose folder was moved or renamed keeps its sheets, terms and releases."""
    if Archive.objects.filter(path=str(folder)).exists():
        return

    for archive in Archive.objects.order_by("-pk"):
        media = archive.files.filter(kind=FileKind.MEDIA, is_present=True).values_list(
            "path", "size"
        )
        sample = (
            []
            if Path(archive.path).exists()
            else [(folder / path, size) for path, size in media[:100]]
        )
        if 2 * sum(path.is_file() and path.stat().st_size == size for path, size in sample) > len(
            sample
        ):
            Archive.objects.filter(pk=archive.pk).update(path=str(folder))
            return


def _start(build: Build) -> Build:
    build.method = msgspec.to_builtins(home.settings())
    build.save()
    queue.enter(build, 0)
    return build


def _check_places(folder: Path, out: Path) -> None:
    if not folder.is_dir() or not os.access(folder, os.R_OK):
        raise Refusal(f"{folder} is not a folder that can be read. Is its drive connected?")
    if out.is_relative_to(folder):
        raise Refusal(f"{out} is inside the archive, which Tiercel only reads. Choose another.")
    if folder.is_relative_to(out):
        raise Refusal(f"{out} holds the archive. Choose a folder of its own for the release.")
    check_writable(out)
