"""Experiments take hours, so they give way to builds and erasures, and to each other."""

from collections.abc import Mapping

from django.db.models import QuerySet

from corpus.jobs.kinds import CPU, GPU
from corpus.models import Build, Job, Worker


def in_line(queue: str, listeners: Mapping[str, int]) -> QuerySet[Job]:
    """The waiting jobs of a queue that may start now. `listeners` counts each queue's workers."""
    waiting = Job.objects.filter(state=Job.State.WAITING)
    waiting = waiting.exclude(build__after__state=Build.State.RUNNING)
    own = waiting.filter(queue=queue)
    rivals = own if listeners[GPU] else waiting
    if rivals.filter(build__archive__isnull=False).exists():
        return own.filter(build__archive__isnull=False).order_by("-build", "pk")

    # With no GPU, one network takes all the cores, and a second would only take its memory.
    experiments = Job.objects.filter(state=Job.State.RUNNING, queue=GPU, build__archive=None)
    if queue == GPU and not listeners[GPU]:
        return own.none() if experiments.exists() else own.order_by("pk")[:1]
    return own.order_by("pk")


def is_in_the_way(job: Job) -> bool:
    """Whether a build's job waits, and only workers that run experiments could take it."""
    running = Job.objects.filter(state=Job.State.RUNNING, queue=GPU, build__archive=None)
    taken = set(running.values_list("worker", flat=True))
    workers = dict(Worker.objects.values_list("pk", "queues"))
    has_gpu = any(GPU in queues for queues in workers.values())

    waiting = Job.objects.filter(state=Job.State.WAITING, build__archive__isnull=False)
    for queue in (GPU, CPU):
        to = queue if has_gpu else CPU
        able = {pk for pk, queues in workers.items() if to in queues}
        if job.worker_id in able and able <= taken and waiting.filter(queue=queue).exists():
            return True
    return False
