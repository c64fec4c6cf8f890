"""What every job that runs a network for a run does around it."""

import platform
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from typing import TYPE_CHECKING

import msgspec

from corpus import home
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Job
from corpus.pipeline.splits import DEV, TRAIN
from corpus.pipeline.training.settings import TrainingSettings
from experiments import extra
from experiments.networks.training.examples import Example
from experiments.networks.training.progress import Progress, Watch
from experiments.runs import gate
from experiments.runs.clips import Shelf
from experiments.runs.erasing import erasing_after
from experiments.runs.models import Run
from experiments.runs.preparing import run_of
from experiments.runs.slices import Slice

if TYPE_CHECKING:
    from experiments.networks.training.task import Recipe

_LIBRARIES = ("tiercel", "torch", "transformers", "accelerate", "numpy")
_REPORT_SECONDS = 1


@contextmanager
def working_on(run: Run) -> Iterator[None]:
    """A job that has lost its lease may still be saving, so its successor waits for it."""
    extra.require("Training")
    gate.require_open(run)
    if run.parent and run.is_continued:
        gate.require_usable(run.parent, task=run.kind.starts_from)
    with home.lock(f"run-{run.key}"), erasing_after(run):
        yield


def train_slice(
    job: Job, recipe_of: Callable[[Run, Sequence[Example]], "Recipe"], *libraries: str
) -> Commit:
    """Train the run's one network on its clips until the next save, and hand on to another job."""
    run = run_of(job)
    if run.finished_at or (run.progress and run.progress.is_finished):
        return lambda: None

    with working_on(run):
        from experiments.networks.training.loop import train

        shelf = Shelf(run.work_folder)
        clips = sorted(shelf.clips(), key=lambda clip: clip.id)
        examples, dev = (
            [shelf.example(clip) for clip in clips if clip.split == split] for split in (TRAIN, DEV)
        )
        turn = Slice(job, is_barred=lambda: gate.why_barred(run), seconds=float("inf"))
        progress = train(
            recipe_of(run, examples),
            examples,
            dev,
            run.training_folder,
            msgspec.convert(run.settings, TrainingSettings),
            device=run.device,
            seconds=run.slice_seconds,
            watch=watcher(job, run, turn),
        )

    def commit() -> None:
        store_progress(run, progress)
        store_versions(run, *libraries)

    return commit if progress.is_finished else turn.again(progress.step / progress.steps, commit)


def watcher(
    job: Job, run: Run, turn: Slice, overall: Callable[[Progress], Progress] = lambda one: one
) -> Watch:
    """`overall` gives the run's progress, where it trains several networks in turn."""
    due_at = 0.0

    def watch(progress: Progress) -> bool:
        nonlocal due_at
        if turn.is_over():
            return False

        # That it is finished counts only with the job's commit.
        if time.monotonic() >= due_at and not progress.is_finished:
            due_at, progress = time.monotonic() + _REPORT_SECONDS, overall(progress)
            store_progress(run, progress)
            queue.report(job, progress.step, progress.steps)
        return True

    return watch


def store_progress(run: Run, progress: Progress) -> None:
    plain = msgspec.json.decode(msgspec.json.encode(progress))
    Run.objects.filter(pk=run.pk, restarts=run.restarts).update(training=plain)


def store_versions(run: Run, *others: str) -> None:
    found = {name: version(name) for name in (*_LIBRARIES, *others)}
    Run.objects.filter(pk=run.pk).update(versions={"python": platform.python_version(), **found})
