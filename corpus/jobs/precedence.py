"""Experiments take hours, so they give way to builds and erasures, and to each other."""

from collections import Counter
from collections.abc import Iterable, Mapping

from django.db.models import Q, QuerySet

from corpus.jobs.kinds import CPU, GPU
from corpus.models import Build, Job, Worker


def listeners_among(queues: Iterable[list[str]]) -> Counter[str]:
    """How many workers each queue has, from the queues of each worker."""
    return Counter(name for own in queues for name in own)


def served_by(queue: str, listeners: Mapping[str, int]) -> str:
    """The queue to which its jobs are sent. With no GPU worker, the others take the GPU's."""
    return queue if listeners[queue] else CPU


def in_line(listeners: Mapping[str, int]) -> dict[str, QuerySet[Job]]:
    """Each queue's waiting jobs that may start now. `listeners` counts each queue's workers."""
    waiting = Job.objects.filter(state=Job.State.WAITING)
    giving_way = Q(archive=None) | Q(after__isnull=False)
    if Build.objects.filter(giving_way, state=Build.State.RUNNING).exists():
        return {queue: _beside_experiments(waiting, queue, listeners) for queue in (GPU, CPU)}
    return {queue: waiting.filter(queue=queue).order_by("-build", "pk") for queue in (GPU, CPU)}


def _beside_experiments(
    waiting: QuerySet[Job], queue: str, listeners: Mapping[str, int]
) -> QuerySet[Job]:
    waiting = waiting.exclude(build__after__state=Build.State.RUNNING)
    own = waiting.filter(queue=queue)
    rivals = own if listeners[GPU] else waiting
    if rivals.filter(build__archive__isnull=False).exists():
        return own.filter(build__archive__isnull=False).order_by("-build", "pk")

    # With no GPU, one network takes all the cores, and a second would only take its memory.
    if queue == GPU and not listeners[GPU]:
        return own.none() if running_experiments().exists() else own.order_by("pk")[:1]
    return own.order_by("pk")


def running_experiments() -> QuerySet[Job]:
    """Their jobs that have a network at work."""
    return Job.objects.filter(state=Job.State.RUNNING, queue=GPU, build__archive=None)


def is_in_the_way(job: Job) -> bool:
    """Whether a build's job waits, and only workers that run experiments could take it."""
    taken = set(running_experiments().values_list("worker", flat=True))
    workers = dict(Worker.objects.values_list("pk", "queues"))
    listeners = listeners_among(workers.values())

    waiting = Job.objects.filter(state=Job.State.WAITING, build__archive__isnull=False)
    for queue in (GPU, CPU):
        able = {pk for pk, queues in workers.items() if served_by(queue, listeners) in queues}
        if job.worker_id in able and able <= taken and waiting.filter(queue=queue).exists():
            return True
    return False
