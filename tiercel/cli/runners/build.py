"""`tiercel build`: start a build, keep its workers going, and show how it went."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.recipe import Recipe, named
from tiercel.cli.terminal import say
from tiercel.crew import Crew
from tiercel.startup import open_home

if TYPE_CHECKING:
    from corpus.builds import Step
    from corpus.models import Build

_POLL_SECONDS = 0.05
_POLLS_A_ROUND = 8
_QUIET_SECONDS = 10  # between lines of progress in a log


@dataclass(frozen=True)
class Request:
    folder: Path
    out: Path
    defaults: dict[str, str]
    recipe: Recipe = field(default_factory=Recipe)
    new_splits: bool = False
    aligner: str | None = None  # None keeps the archive's


def run_build(request: Request, crew: Crew) -> bool:
    """Whether a release was written."""
    try:
        crew.start()
        open_home()
        build = _build(request, crew)
    except KeyboardInterrupt:
        say("Stopped. The same command picks up where this one left off.", err=True)
        sys.exit(130)
    finally:
        crew.stop()

    from tiercel.cli.runners.build_summary import print_summary

    print_summary(build)
    return build.state == build.State.RELEASED


def run_preview(folder: Path, recipe: Recipe) -> None:
    open_home()

    from corpus.models import Archive
    from corpus.releasing.previews import preview
    from tiercel.cli.runners.build_summary import print_contents

    archive = Archive.objects.filter(path=str(folder.resolve())).exclude(catalogued="").first()
    if not archive:
        raise Refusal(f"{folder} has not been built yet, so there is nothing to preview.")
    print_contents(preview(archive, recipe if recipe.is_main else named(recipe)))


def _start(request: Request) -> "Build":
    from django.db import transaction

    from corpus import builds, home
    from experiments.alignment import choice

    folder, recipe = request.folder, request.recipe
    model = None if request.aligner is None else _found_model(request.aligner)
    main_out = request.out if recipe.is_main else None
    archive = builds.add_archive(folder, main_out, request.defaults, recipe.only)

    with transaction.atomic():
        if model is not None:
            choice.remember(archive, model)
        choice.require_runnable(archive, recipe, home.settings())

        if recipe.is_main:
            return builds.start_build(archive, request.new_splits, recipe.format)
        return builds.start_recipe(archive, recipe, request.out, new_splits=request.new_splits)


def _found_model(given: str) -> str:
    from experiments.alignment.choice import checked_model

    if not given.strip():  # as from an unset variable, which must not turn the checks off
        raise Refusal("--aligner takes a model's name or folder, `default` or `off`.")

    if model := checked_model(given, may_download=False):
        say(f"Getting the aligner {model}", err=True)
    return checked_model(model, may_download=True)


def _build(request: Request, crew: Crew) -> "Build":
    from corpus import builds

    build = _start(request)
    try:
        with _progress_display() as show:
            while not builds.has_ended(build):
                crew.tend()
                show(builds.progress(build))
                for _ in range(_POLLS_A_ROUND):
                    if not builds.has_ended(build):
                        time.sleep(_POLL_SECONDS)
            show(builds.progress(build))
    except (KeyboardInterrupt, Refusal):
        crew.stop()
        builds.cancel_build(build)
        raise

    build.refresh_from_db()
    if build.state in (build.State.FAILED, build.State.CANCELLED):
        from tiercel.cli.runners.build_summary import print_problems

        print_problems(build.archive)
        written = "Only the labelled subset" if build.release else "No release"
        raise Refusal(f"{build.message} {written} was written, and finished work is kept.")
    return build


@contextmanager
def _progress_display() -> Iterator[Callable[[list["Step"]], None]]:
    if not sys.stderr.isatty():
        yield _logger()
        return

    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    tasks: dict[str, progress.TaskID] = {}
    with progress.Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bars:

        def show(steps: list["Step"]) -> None:
            for step in steps:
                if step.label not in tasks:
                    tasks[step.label] = bars.add_task(step.label)
                bars.update(tasks[step.label], completed=step.done, total=step.total)

        yield show


def _logger() -> Callable[[list["Step"]], None]:
    """A line when a step starts, then one now and then until it ends."""
    said: dict[str, tuple[float, float]] = {}

    def show(steps: list["Step"]) -> None:
        for step in steps:
            when, done = said.get(step.label, (-_QUIET_SECONDS, -1))
            is_due = step.done == step.total or time.monotonic() - when >= _QUIET_SECONDS
            if is_due and step.done != done and not (done == 0 and step.total == 1):
                count = f": {int(step.done)} of {step.total} jobs" if step.total > 1 else ""
                say(f"{step.label}{count}", err=True)
                said[step.label] = (time.monotonic(), step.done)

    return show
