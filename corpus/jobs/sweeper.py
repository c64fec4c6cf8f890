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
from corpus.models import Job, Worker

LEASE = timedelta(seconds=60)
TIME_LIMIT = timedelta(hours=1)
RESEND_AFTER = timedelta(seconds=10)


def register(name: str) -> Worker:
    return Worker.objects.create(
        name=name, host=socket.gethostname(), pid=os.getpid(), seen_at=timezone.now()
    )


def beat(worker: Worker) -> bool:
    """Renew the worker's lease. False if it has been taken away."""
    return bool(Worker.objects.filter(pk=worker.pk).update(seen_at=timezone.now()))


def dispatch(send: Callable[[int], object]) -> None:
    """Keep one message in the broker for each worker, newest build first.

    So few are in flight that sending one again costs nothing, and a lost one is soon replaced.
    """
    waiting = Job.objects.filter(state=Job.State.WAITING).order_by("-build", "pk")
    next_up = waiting.values_list("pk", "sent_at")[: Worker.objects.count()]

    now = timezone.now()
    for job_id, sent_at in next_up:
        is_due = sent_at is None or now - sent_at > RESEND_AFTER
        if is_due and waiting.filter(pk=job_id, sent_at=sent_at).update(sent_at=now):
            send(job_id)


def sweep() -> None:
    now = timezone.now()
    overdue = Q(jobs__state=Job.State.RUNNING, jobs__started_at__lt=now - TIME_LIMIT)
    for worker in Worker.objects.filter(overdue | Q(seen_at__lt=now - LEASE)):
        dismiss(worker, "its worker hung")

    for worker in Worker.objects.filter(host=socket.gethostname()):
        if not is_alive(worker.pid):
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
