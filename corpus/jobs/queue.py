"""The life of a job: added, claimed, then committed or tried again."""

import logging
import time
import traceback
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.module_loading import import_string

from corpus import home
from corpus.jobs.kinds import KINDS, Commit
from corpus.models import Build, Decision, Job, Worker
from corpus.pipeline.errors import Refusal
from corpus.storage import outage, storage_failure

MAX_TRIES = 3

_MOST_INTERRUPTIONS = 20  # past this, the job itself may be what brings the database down
_BATCH, _BATCH_BESIDE_PEOPLE = 100, 20  # their decisions wait for a commit
_STILL_AT_WORK = timedelta(minutes=5)

Item = TypeVar("Item")
logger = logging.getLogger(__name__)


def enqueue(build: Build, kind: str, batches: Iterable[list[Any]]) -> None:
    queue = KINDS[kind].queue
    jobs = (Job(build=build, kind=kind, queue=queue, items=items) for items in batches)
    Job.objects.bulk_create(jobs, batch_size=1000)


def batched(weighted: Iterable[tuple[Item, float]], most_weight: float) -> Iterator[list[Item]]:
    """Put small items together, so that a job is worth its delivery but its commit is short."""
    decided_at = Decision.objects.order_by("pk").values_list("made_at", flat=True).last()
    is_shared = decided_at and timezone.now() - decided_at < _STILL_AT_WORK
    most_items = _BATCH_BESIDE_PEOPLE if is_shared else _BATCH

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
    """Run the job, unless another delivery of it got there first. An outage is the caller's."""
    claimed = Job.objects.filter(pk=job_id, state=Job.State.WAITING).update(
        state=Job.State.RUNNING, worker=worker, tries=F("tries") + 1, started_at=Now()
    )
    if not claimed:
        return

    held = Job.objects.filter(pk=job_id, worker=worker).select_related("build__archive")
    job = next(iter(held), None)
    if not job:  # its build has just been stopped
        return

    job.worker, started = worker, time.monotonic()
    try:
        commit = _function(job, KINDS[job.kind].run)(job)
        _close(job, Job.State.DONE, commit, seconds=time.monotonic() - started)
    except Refusal as refusal:
        fail(job, str(refusal))
    except Exception as error:
        if outage(error):
            raise

        # An exception's own words may quote a transcript, so only its type and place are kept.
        place = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Job %s (%s) raised %s\n%s", job.pk, job.kind, type(error).__name__, place)
        if message := storage_failure(error):
            fail(job, message)
        else:
            retry(job, f"it raised {type(error).__name__}")


def holds_lease(job: Job) -> bool:
    return _leased(job).exists()


def hand_back(worker: Worker) -> None:
    """Its job was interrupted by a stop or an outage, which does not count against the job."""
    for job in worker.jobs.filter(state=Job.State.RUNNING):
        if job.tries < _MOST_INTERRUPTIONS:
            _close(job, Job.State.WAITING, lambda: None)
        else:
            retry(job, "it was interrupted again and again")


def retry(job: Job, cause: str) -> None:
    """Try the job's items again one by one, and give up on one that always fails."""
    kind, failed = KINDS[job.kind], {"cause": cause, "failures": job.failures + 1}
    if len(job.items) > 1:
        singly = [[item] for item in job.items]
        _close(job, Job.State.ABANDONED, lambda: enqueue(job.build, job.kind, singly), **failed)
    elif job.failures + 1 < MAX_TRIES:
        _close(job, Job.State.WAITING, lambda: None, **failed)
    else:
        message = f"{kind.title} failed {MAX_TRIES} times: {cause}. See {home.log_file()}."
        give_up = _function(job, kind.give_up) if kind.give_up else _fail_build
        _close(job, Job.State.ABANDONED, lambda: give_up(job, message), **failed)


def fail(job: Job, message: str) -> None:
    _close(job, Job.State.ABANDONED, lambda: _fail_build(job, message))


def end(build: Build, state: Build.State, message: str = "") -> None:
    """Stop the build. Its running jobs lose their leases, so their results are dropped."""
    with transaction.atomic():
        running = Build.objects.filter(pk=build.pk, state=Build.State.RUNNING)
        running.update(state=state, is_paused=False, message=message, ended_at=timezone.now())
        _abandon_jobs(build)


def start_over(build: Build) -> None:
    """From its first stage. Its running jobs lose their leases, as at an `end`."""
    _abandon_jobs(build)
    enter(build, 0)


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


def _function(job: Job, name: str) -> Any:
    return import_string(f"{KINDS[job.kind].package}.{name}")


def _abandon_jobs(build: Build) -> None:
    build.jobs.filter(state__in=Job.OPEN).update(state=Job.State.ABANDONED, worker=None)


def _fail_build(job: Job, message: str) -> None:
    end(job.build, Build.State.FAILED, message)


def _leased(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, tries=job.tries)


@transaction.atomic
def _close(job: Job, state: Job.State, commit: Commit, **fields: object) -> None:
    if not _leased(job).update(state=state, worker=None, sent_at=None, **fields):
        return
    commit()

    running = Build.objects.filter(pk=job.build_id, state=Build.State.RUNNING)
    for build in running.only("stages", "stage", "is_paused"):
        # Asked in the index's order, or PostgreSQL may look through the finished ones first.
        open_jobs = build.jobs.filter(state__in=Job.OPEN).order_by("state")
        if not open_jobs.values_list("state").first():
            enter(build, build.stage + 1)
        if build.is_paused:
            build.jobs.filter(state=Job.State.WAITING).update(state=Job.State.PAUSED)
