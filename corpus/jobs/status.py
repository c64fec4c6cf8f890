"""How the work is going: its pace, its workers and its failures."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Avg, Count, Max, Q, QuerySet

from corpus.jobs import sweeper
from corpus.jobs.kinds import CPU, KINDS
from corpus.models import Build, Job, SourceFile, Worker

_MOST_SHOWN = 50


@dataclass(frozen=True)
class Pace:
    """Of a step that is under way. Later steps are not planned yet, so nothing is known of them."""

    label: str
    jobs_left: int
    jobs_a_minute: float
    ms_left: int


@dataclass(frozen=True)
class Activity:
    worker: Worker
    job: Job | None


@dataclass(frozen=True)
class Failure:
    build_id: int
    label: str
    cause: str
    jobs: int
    most_tries: int


def paces(build: Build, workers: Sequence[Worker]) -> list[Pace]:
    """From how long its finished jobs took, and how many workers can take the rest."""
    steps = build.jobs.values_list("kind").annotate(
        left=Count("pk", filter=Q(state__in=Job.OPEN)),
        seconds=Avg("seconds", filter=Q(state=Job.State.DONE)),
    )

    found = []
    for kind, left, seconds in steps.order_by("kind"):
        hands = min(left, _listening(workers, KINDS[kind].queue) or _listening(workers, CPU))
        if hands and seconds and KINDS[kind].label:
            rate = hands / seconds
            found.append(Pace(KINDS[kind].label, left, 60 * rate, round(1000 * left / rate)))
    return found


def activities() -> list[Activity]:
    running = {job.worker_id: job for job in Job.objects.filter(state=Job.State.RUNNING)}
    return [Activity(worker, running.get(worker.pk)) for worker in sweeper.live_workers()]


def is_listening(workers: Sequence[Worker]) -> bool:
    """Every build has jobs that only the CPU's queue delivers."""
    return bool(_listening(workers, CPU))


def failures() -> list[Failure]:
    """In each archive's latest build, with those that a later try got past."""
    failed = Job.objects.exclude(cause="").values_list("build", "kind", "cause")
    rows = failed.annotate(Count("pk"), Max("failures")).order_by("-build", "kind", "cause")
    return [Failure(build, KINDS[kind].title, *rest) for build, kind, *rest in rows[:_MOST_SHOWN]]


def set_aside() -> QuerySet[SourceFile]:
    """The files that the next build will try again."""
    files = SourceFile.objects.filter(is_present=True, fault_may_pass=True).exclude(fault="")
    return files.select_related("archive").defer("facts").order_by("archive", "path")[:_MOST_SHOWN]


def _listening(workers: Sequence[Worker], queue: str) -> int:
    return sum(queue in worker.queues for worker in workers)
