"""What every job that runs a network for a run does around it."""

import platform
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version

import msgspec

from corpus import home
from corpus.jobs import queue
from corpus.models import Job
from experiments import extra
from experiments.networks.training.progress import Progress, Watch
from experiments.runs import gate
from experiments.runs.erasing import erasing_after
from experiments.runs.models import Run
from experiments.runs.slices import Slice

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
