"""The life of a job: added, claimed, then committed or tried again."""

import logging
import traceback
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from corpus import home
from corpus.jobs.kinds import KINDS, Commit
from corpus.models import Build, Job, Worker
from corpus.pipeline.errors import Refusal
from corpus.storage import storage_failure

MAX_TRIES = 3

Item = TypeVar("Item")
logger = logging.getLogger(__name__)


def enqueue(build: Build, kind: str, batches: Iterable[list[Any]]) -> None:
    Job.objects.bulk_create(Job(build=build, kind=kind, items=items) for items in batches)


def batched(
    weighted: Iterable[tuple[Item, float]], most_weight: float, most_items: int = 200
) -> Iterator[list[Item]]:
    """Put small items together, so that a job is worth its delivery but loses little."""
    batch: list[Item] = []
    total = 0.0
    for item, weight in weighted:
        if batch and (total + weight > most_weight or len(batch) == most_items):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += weight
    if batch:
        yield batch


def perform(job_id: int, worker: Worker) -> None:
    """Run the job, unless another delivery of it got there first."""
    claimed = Job.objects.filter(pk=job_id, state=Job.State.WAITING).update(
        state=Job.State.RUNNING, worker=worker, tries=F("tries") + 1, started_at=timezone.now()
    )
    if not claimed:
        return

    job = Job.objects.select_related("build__archive", "worker").get(pk=job_id)
    try:
        _close(job, Job.State.DONE, _function(KINDS[job.kind].run)(job))
    except Refusal as refusal:
        fail(job, str(refusal))
    except Exception as error:
        # An exception's own words may quote a transcript, so only its type and place are kept.
        place = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Job %s (%s) raised %s\n%s", job.pk, job.kind, type(error).__name__, place)
        if message := storage_failure(error):
            fail(job, message)
        else:
            retry(job, f"it raised {type(error).__name__}")


def holds_lease(job: Job) -> bool:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, tries=job.tries).exists()


def retry(job: Job, cause: str) -> None:
    """Try the job's items again one by one, and give up on one that always fails."""
    kind = KINDS[job.kind]
    if len(job.items) > 1:
        singly = [[item] for item in job.items]
        _close(job, Job.State.ABANDONED, lambda: enqueue(job.build, job.kind, singly))
    elif job.tries < MAX_TRIES:
        _close(job, Job.State.WAITING, lambda: None)
    else:
        message = (
            f"{kind.label or 'Planning'} failed {MAX_TRIES} times: {cause}. See {home.log_file()}."
        )
        if kind.give_up:
            _close(job, Job.State.ABANDONED, lambda: _function(kind.give_up)(job, message))
        else:
            fail(job, message)


def fail(job: Job, message: str) -> None:
    _close(job, Job.State.ABANDONED, lambda: end(job.build, Build.State.FAILED, message))


def end(build: Build, state: Build.State, message: str = "") -> None:
    """Stop the build. Its running jobs lose their leases, so their results are dropped."""
    with transaction.atomic():
        running = Build.objects.filter(pk=build.pk, state=Build.State.RUNNING)
        running.update(state=state, message=message, ended_at=timezone.now())
        build.jobs.filter(state__in=Job.OPEN).update(state=Job.State.ABANDONED, worker=None)


def enter(build: Build, stage: int) -> None:
    Build.objects.filter(pk=build.pk).update(stage=stage)
    enqueue(build, build.stages[stage], [[]])


def note(build: Build, message: str) -> None:
    build.refresh_from_db(fields=["notes"])
    Build.objects.filter(pk=build.pk).update(notes=sorted({*build.notes, message}))


def report(job: Job, done: int, total: int) -> None:
    if done / total >= job.share_done + 0.02:
        job.share_done = done / total
        Job.objects.filter(pk=job.pk).update(share_done=job.share_done)


def _function(name: str) -> Any:
    return import_string(f"corpus.stages.{name}")


def _close(job: Job, state: Job.State, commit: Commit) -> None:
    with transaction.atomic():
        build = Build.objects.select_for_update().get(pk=job.build_id)
        if not holds_lease(job):
            return

        Job.objects.filter(pk=job.pk).update(state=state, worker=None, sent_at=None)
        commit()

        build.refresh_from_db(fields=["state", "stages", "stage"])
        if (
            build.state == Build.State.RUNNING
            and not build.jobs.filter(state__in=Job.OPEN).exists()
        ):
            enter(build, build.stage + 1)
