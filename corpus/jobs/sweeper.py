"""Sending jobs to the broker, and taking them back from workers that died or hung."""

import os
import socket
from collections.abc import Callable
from datetime import timedelta

import psutil
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from corpus.jobs import queue
from corpus.jobs.kinds import CPU, KINDS
from corpus.models import Job, Worker

LEASE = timedelta(seconds=60)
TIME_LIMIT = timedelta(hours=1)
RESEND_AFTER = timedelta(seconds=10)


def register(name: str, device: str = "cpu") -> Worker:
    host, now = socket.gethostname(), timezone.now()
    return Worker.objects.create(name=name, host=host, pid=os.getpid(), device=device, seen_at=now)


def beat(worker: Worker) -> bool:
    """Renew the worker's lease. False if it has been taken away."""
    return bool(Worker.objects.filter(pk=worker.pk).update(seen_at=timezone.now()))


def dispatch(send: Callable[[int, str], object]) -> None:
    """Keep one message in the broker for each worker, newest build first.

    So few are in flight that sending one again costs nothing, and a lost one is soon replaced.
    `send` takes a job's id and its queue. With no GPU worker, the others take the GPU's jobs.
    """
    waiting = Job.objects.filter(state=Job.State.WAITING).order_by("-build", "pk")
    devices = list(Worker.objects.values_list("device", flat=True))
    next_up = waiting.values_list("pk", "kind", "sent_at")[: len(devices)]

    now = timezone.now()
    for job_id, kind, sent_at in next_up:
        is_due = sent_at is None or now - sent_at > RESEND_AFTER
        if is_due and waiting.filter(pk=job_id, sent_at=sent_at).update(sent_at=now):
            send(job_id, KINDS[kind].queue if "cuda" in devices else CPU)


def live_workers() -> list[Worker]:
    beating = Worker.objects.filter(seen_at__gt=timezone.now() - LEASE).order_by("pk")
    return [one for one in beating if not _has_died(one)]


def sweep() -> None:
    now = timezone.now()
    overdue = Q(jobs__state=Job.State.RUNNING, jobs__started_at__lt=now - TIME_LIMIT)
    for worker in Worker.objects.filter(overdue | Q(seen_at__lt=now - LEASE)):
        dismiss(worker, "its worker hung")

    for worker in Worker.objects.all():
        if _has_died(worker):
            dismiss(worker, "its worker died")


def dismiss(worker: Worker, cause: str) -> None:
    with transaction.atomic():
        for job in worker.jobs.filter(state=Job.State.RUNNING):
            queue.retry(job, cause)
        Worker.objects.filter(pk=worker.pk).delete()

        # It may have taken a message with it.
        Job.objects.filter(state=Job.State.WAITING, sent_at__isnull=False).update(sent_at=None)


def is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _has_died(worker: Worker) -> bool:
    """Known at once on its own computer. Elsewhere its lease has to run out."""
    return worker.host == socket.gethostname() and not is_alive(worker.pid)
