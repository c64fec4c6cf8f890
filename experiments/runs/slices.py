"""Long work as a chain of jobs, each of which ends in time and gives way when it should."""

import time
from collections.abc import Callable

from corpus.jobs import precedence, queue
from corpus.jobs.kinds import Commit
from corpus.models import Build, Job

USUAL_SECONDS = 600
MOST_SECONDS = 2400  # with loading and saving, it has to end within the sweeper's hour

_LOOK_SECONDS = 1
_GATE_SECONDS = 5
_GATE_SHARE = 0.02  # of the time, in a home so large that asking is slow


class Slice:
    """`is_barred` asks the rights gate. The next job is the one that says why it stops."""

    def __init__(
        self, job: Job, seconds: float = USUAL_SECONDS, is_barred: Callable[[], object] = bool
    ) -> None:
        self._job, self._is_barred = job, is_barred
        now = time.monotonic()
        self._ends_at, self._look_at, self._ask_at = now + seconds, now, now + _GATE_SECONDS
        self._is_over = False

    def is_over(self) -> bool:
        """Cheap enough to ask after every step."""
        now = time.monotonic()
        if not self._is_over and now >= self._look_at:
            self._look_at = now + _LOOK_SECONDS
            self._is_over = self._must_stop() or self._is_shut_out(now)
        return self._is_over or now >= self._ends_at

    def again(self, share_done: float, commit: Commit = lambda: None) -> Commit:
        """The job's successor takes its place, so that progress is one bar."""
        job = self._job

        def hand_on() -> None:
            commit()
            successor = {"kind": job.kind, "queue": job.queue, "items": job.items}
            Job.objects.create(build=job.build, share_done=share_done, **successor)
            Job.objects.filter(pk=job.pk).delete()

        return hand_on

    def _must_stop(self) -> bool:
        is_paused = Build.objects.filter(pk=self._job.build_id, is_paused=True).exists()
        return is_paused or not queue.holds_lease(self._job) or precedence.is_in_the_way(self._job)

    def _is_shut_out(self, now: float) -> bool:
        if now < self._ask_at:
            return False
        is_barred = bool(self._is_barred())
        self._ask_at = now + max(_GATE_SECONDS, (time.monotonic() - now) / _GATE_SHARE)
        return is_barred
