"""Starting and stopping builds, and how far one has come."""

import os
from dataclasses import dataclass
from pathlib import Path

import msgspec
from django.db import transaction
from django.db.models import Case, Count, F, Min, Q, Sum, When

from corpus import home
from corpus.jobs import kinds, queue
from corpus.models import Archive, Build, Job, Order, Recording, RightsChange, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.files import FileKind, lies_in
from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.release.folder import check_writable
from corpus.pipeline.release.recipe import Recipe, checked, named, recipe_from
from corpus.pipeline.subsets import LABELLED
from corpus.releasing.orders import check_folder, order_of, recipe_of
from corpus.releasing.splitting import forget_splits, remember_sides
from corpus.rights.changing import end_embargoes
from corpus.tallies.keeping import retally


@dataclass(frozen=True)
class Step:
    label: str
    done: float
    total: int


def add_archive(
    folder: Path, out: Path | None, defaults: dict[str, str], only: str = ""
) -> Archive:
    """Remember the flags that fill the folder's empty metadata, and where its main release goes.

    With no `out`, that stays as it was. One that has no folder is only there to be downloaded.
    """
    defaults = {name: value.strip() for name, value in defaults.items() if value.strip()}
    if "access" in defaults and not parse_access(defaults["access"]):
        raise Refusal(f"--access is open, user or subscriber, not {defaults['access']!r}.")

    folder, out = folder.resolve(), out and out.resolve()
    _check_places(folder, out)
    _follow_move(folder)
    main = {"out": str(out), "only": only} if out else {}
    with transaction.atomic():
        before = Archive.objects.filter(path=str(folder)).values_list("only", flat=True).first()
        archive, _ = Archive.objects.update_or_create(
            path=str(folder), defaults={"defaults": defaults, **main}
        )
        if archive.only != before:
            retally(archive.recordings.all())
    return archive


def start_build(archive: Archive, new_splits: bool = False, format: str = "") -> Build:
    """Of the archive's main release, by default in the format that it last had."""
    mains = archive.builds.filter(errand=None).exclude(order__name__gt="").order_by("pk")
    last = mains.values_list("recipe", flat=True).last() or {}
    recipe = Recipe(only=archive.only, format=format or recipe_from(last).format)
    return _start_release(archive, checked(recipe), Order(out=archive.out, new_splits=new_splits))


def start_recipe(
    archive: Archive,
    recipe: Recipe,
    out: Path | None = None,
    author: User | None = None,
    new_splits: bool = False,
) -> Build:
    """Of a release beside the main one. With no `out`, it is only there to be downloaded."""
    order = Order(out=str(out.resolve()) if out else "", author=author, new_splits=new_splits)
    return _start_release(archive, named(checked(recipe)), order)


def start_again(build: Build) -> Build:
    """With the same recipe, and into the same folder."""
    recipe, order = recipe_of(build), order_of(build)
    if not recipe.name:
        return start_build(build.archive)
    return start_recipe(build.archive, recipe, Path(order.out) if order.out else None, order.author)


@transaction.atomic
def start_errand(recording: Recording) -> Build:
    """Find one recording's turns, whatever its rights and whether or not it is transcribed."""
    stages = [*kinds.DIARIZING, "finish-errand"]
    running = recording.errands.filter(state=Build.State.RUNNING).first()
    return running or start(Build(archive=recording.archive, errand=recording, stages=stages))


def cancel_build(build: Build) -> None:
    then = "It can be resumed." if build.title else "The next build picks up from there."
    queue.end(build, Build.State.CANCELLED, f"It was stopped. {then}")


@transaction.atomic
def reopen(build: Build) -> Build:
    """Go on with an experiment that stopped or failed. Its stages skip what they have done."""
    ended = Build.objects.filter(pk=build.pk, state__in=[Build.State.CANCELLED, Build.State.FAILED])
    if ended.update(state=Build.State.RUNNING, message="", ended_at=None):
        build.jobs.all().delete()
        queue.enter(build, 0)
    build.refresh_from_db()
    return build


def running_on(archive: Archive) -> Build | None:
    """Its build that has not ended. An errand for one recording is none."""
    return archive.builds.filter(state=Build.State.RUNNING, errand=None).first()


def has_ended(build: Build) -> bool:
    return not Build.objects.filter(pk=build.pk, state=Build.State.RUNNING).exists()


def progress(build: Build) -> list[Step]:
    share = Case(When(state=Job.State.DONE, then=1.0), default=F("share_done"))
    jobs = build.jobs.exclude(state=Job.State.ABANDONED).values_list("kind")
    counts = jobs.annotate(done=Sum(share), total=Count("pk"), first=Min("pk")).order_by("first")
    steps = [Step(kinds.KINDS[kind].label, done, total) for kind, done, total, _ in counts]
    return [step for step in steps if step.label]


def unbuilt_decisions(archive: Archive) -> int:
    """How many were made or undone, or rights changed, since its last whole main build began."""
    complete = archive.builds.filter(state__in=[Build.State.RELEASED, Build.State.EMPTY])
    latest = complete.exclude(order__name__gt="").order_by("pk").last()
    if not latest:
        return archive.decisions.filter(undone_at=None).count()

    made = Q(made_at__gt=latest.started_at, undone_at=None)
    undone = Q(made_at__lte=latest.started_at, undone_at__gt=latest.started_at)
    rights = RightsChange.objects.filter(
        collection__archive=archive, made_at__gt=latest.started_at, author__isnull=False
    )
    return archive.decisions.filter(made | undone).count() + rights.count()


def _follow_move(folder: Path) -> None:
    """An archive whose folder was moved or renamed keeps its sheets, terms and releases."""
    if Archive.objects.filter(path=str(folder)).exists():
        return

    for archive in Archive.objects.order_by("-pk"):
        if not Path(archive.path).exists() and _has_recordings_of(archive, folder):
            Archive.objects.filter(pk=archive.pk).update(path=str(folder))
            return


def _has_recordings_of(archive: Archive, folder: Path) -> bool:
    """Whether most of a sample lie there, under the same paths and with the same sizes."""
    media = archive.files.filter(kind=FileKind.MEDIA, is_present=True)
    sample = [(folder / path, size) for path, size in media.values_list("path", "size")[:100]]
    same = sum(path.is_file() and path.stat().st_size == size for path, size in sample)
    return 2 * same > len(sample)


@transaction.atomic
def _start_release(archive: Archive, recipe: Recipe, order: Order) -> Build:
    """Takes over from any unfinished build of the archive, whose finished work it reuses."""
    _check_places(Path(archive.path), Path(order.out) if order.out else None)
    if order.out:
        check_folder(Path(order.out), recipe)

    earlier = archive.builds.filter(errand=None)
    for unfinished in earlier.filter(state=Build.State.RUNNING):
        queue.end(unfinished, Build.State.CANCELLED, "A later build took over.")
    Job.objects.filter(build__in=earlier).delete()

    end_embargoes()
    if order.new_splits:
        forget_splits(archive)
    remember_sides(archive)

    stages = [*kinds.LABELLING]
    if recipe.only != LABELLED:
        stages += ["consider-early", *kinds.DIARIZING, *kinds.MEASURING]
    elif (recipe.min_snr, recipe.min_c50) != (None, None):
        stages += ["plan-measures"]

    stages += kinds.RELEASING
    order.build = start(Build(archive=archive, stages=stages, recipe=msgspec.to_builtins(recipe)))
    order.name = recipe.name
    order.save()
    return order.build


def start(build: Build) -> Build:
    build.method = msgspec.to_builtins(home.settings())
    build.stages = kinds.with_followers(build.stages, build)
    build.save()
    queue.enter(build, 0)
    return build


def _check_places(folder: Path, out: Path | None) -> None:
    if not folder.is_dir() or not os.access(folder, os.R_OK):
        raise Refusal(f"{folder} is not a folder that can be read. Is its drive connected?")
    if not out:
        return

    if lies_in(out, folder):
        raise Refusal(f"{out} is inside the archive, which Tiercel only reads. Choose another.")
    if lies_in(folder, out):
        raise Refusal(f"{out} holds the archive. Choose a folder of its own for the release.")
    check_writable(out)
