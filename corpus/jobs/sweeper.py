"""Sending jobs to the broker, and taking them back from workers that died or hung."""

import os
import socket
from collections.abc import Callable, Collection, Sequence
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone
from filelock import FileLock, Timeout

from corpus import home
from corpus.jobs import precedence, queue
from corpus.jobs.kinds import CPU, GPU
from corpus.models import Job, Worker

# By the database's clock, since the computers' own may differ.
LEASE = timedelta(seconds=45)
GRACE = timedelta(seconds=15)
TIME_LIMIT = timedelta(hours=1)

RESEND_AFTER = timedelta(seconds=2)

_own_locks: dict[str, FileLock] = {}


def register(
    name: str, device: str = "cpu", queues: Sequence[str] = (), may_use_gpu: bool = False
) -> Worker:
    """The process holds a file lock from now on, which the system lets go when it dies."""
    _own_locks[name] = FileLock(_lock_file(name), thread_local=False, is_singleton=True)
    _own_locks[name].acquire()

    place = {"host": socket.gethostname(), "pid": os.getpid(), "seen_at": Now()}
    usual = [GPU, CPU] if device == "cuda" else [CPU]
    work = {"device": device, "queues": list(queues) or usual, "may_use_gpu": may_use_gpu}
    return Worker.objects.update_or_create(place | work, name=name)[0]


def beat(worker: Worker) -> bool:
    """Renew the worker's lease. False if it has been taken away."""
    return bool(Worker.objects.filter(pk=worker.pk).update(seen_at=Now(), doubted_at=None))


def dispatch(send: Callable[[int, str], object], idle_on: Collection[str] = ()) -> None:
    """Keep one message in the broker for each worker, newest build first.

    `send` takes a job's id and its queue.
    A worker that is `idle_on` some queues knows that a message which lingers there was lost.
    """
    listeners = precedence.listeners_among(Worker.objects.values_list("queues", flat=True))

    now = timezone.now()
    for wanted, waiting in precedence.in_line(listeners).items():
        to = precedence.served_by(wanted, listeners)
        next_up = waiting.values_list("pk", "sent_at")[: listeners[to]]
        for job_id, sent_at in next_up:
            is_due = sent_at is None or (to in idle_on and abs(now - sent_at) > RESEND_AFTER)
            if is_due and Job.objects.filter(pk=job_id, sent_at=sent_at).update(sent_at=now):
                send(job_id, to)


def live_workers() -> list[Worker]:
    beating = Worker.objects.filter(seen_at__gt=Now() - LEASE).order_by("pk")
    return [one for one in beating if not _has_died(one)]


def sweep() -> None:
    """A silent worker is first doubted. After a sleep or an outage they are all silent at once."""
    silent = Worker.objects.filter(seen_at__lt=Now() - LEASE, doubted_at=None)
    if silent.exists():
        silent.update(doubted_at=Now())

    overdue = Job.objects.filter(state=Job.State.RUNNING, started_at__lt=Now() - TIME_LIMIT)
    hung = Q(doubted_at__lt=Now() - GRACE) | Q(pk__in=overdue.values("worker"))
    for worker in Worker.objects.filter(hung):
        dismiss(worker, "its worker hung")

    for worker in Worker.objects.all():
        if _has_died(worker):
            dismiss(worker, "its worker died")


def dismiss(worker: Worker, cause: str = "") -> None:
    """With no `cause`, it was stopped on purpose, and its job is not to blame."""
    with transaction.atomic():
        if cause:
            for job in worker.jobs.filter(state=Job.State.RUNNING):
                queue.retry(job, cause)
        else:
            queue.hand_back(worker)
        Worker.objects.filter(pk=worker.pk).delete()

        # It may have taken a message with it.
        Job.objects.filter(state=Job.State.WAITING, sent_at__isnull=False).update(sent_at=None)

    if _has_died(worker):
        _lock_file(worker.name).unlink(missing_ok=True)


def _lock_file(name: str) -> Path:
    return home.subfolder("locks") / f"worker-{name}"


def _has_died(worker: Worker) -> bool:
    """Known at once on its own computer. Elsewhere its lease has to run out."""
    if worker.host != socket.gethostname():
        return False
    try:
        with FileLock(_lock_file(worker.name), timeout=0):
            return True
    except Timeout:
        return False
