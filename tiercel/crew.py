"""The worker processes on this computer: started, replaced when they die or hang, and stopped."""

import os
import subprocess
import sys
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from corpus import home
from corpus.pipeline.errors import CannotWrite, Refusal, writing
from corpus.pipeline.networks.runtime import Device, choose_device
from tiercel.outages import persist

NO_ROOM = 28  # a worker's exit status when the database or broker cannot be written

_MOST_BY_DEFAULT = 8  # beyond this they wait for the disk and for SQLite's one writer
_MOST_FALSE_STARTS = 5
_NICENESS = 5  # much more, and a reviewer waits for a starved worker to finish its commit


@dataclass
class _Member:
    device: str
    name: str = field(default_factory=lambda: uuid.uuid4().hex)
    process: subprocess.Popen[bytes] = field(init=False)
    is_released: bool = False
    has_registered: bool = False


class Crew:
    """Workers are started before Django is loaded, so that they and the command load together."""

    def __init__(
        self, size: int | None, device: Device, queues: Sequence[str] = (), gives_way: bool = False
    ) -> None:
        """One worker gets `device`, since several would only compete for the GPU's memory.

        With no `queues`, each listens to those that suit its device. Workers that give way run at
        a low priority, so that pages come first.
        """
        self.size = min(cores(), _MOST_BY_DEFAULT) if size is None else size
        self._queues, self._gives_way = queues, gives_way
        self._device = choose_device(device) if device == "cuda" else device
        self._members: list[_Member] = []
        self._false_starts = 0

    def start(self) -> None:
        home.secret_key()  # it makes the home
        while len(self._members) < self.size:
            is_taken = any(member.device == self._device for member in self._members)
            self._members.append(_hire("cpu" if is_taken else self._device, self._queues))
            if self._gives_way:
                _lower_priority(self._members[-1].process.pid)

    def tend(self) -> None:
        """Call it often while there is work, once the database is ready."""
        persist(self._tend)

    def stop(self) -> None:
        """Nothing is lost by killing them: a job's result counts only once it is committed."""
        names = [member.name for member in self._members if member.is_released]
        for member in self._members:
            member.process.kill()
        for member in list(self._members):
            self._let_go(member)

        if names:
            from django.db import Error

            from corpus.jobs import sweeper
            from corpus.models import Worker

            with suppress(Error):  # then the next sweep finds them
                for worker in Worker.objects.filter(name__in=names):
                    sweeper.dismiss(worker)

    def _tend(self) -> None:
        from corpus.jobs import sweeper
        from corpus.models import Worker

        sweeper.sweep()
        registered = set(Worker.objects.values_list("name", flat=True))

        for member in list(self._members):
            was_dismissed = member.has_registered and member.name not in registered
            member.has_registered |= member.name in registered
            if was_dismissed or member.process.poll() is not None:
                self._let_go(member)
                self._check_exit(member)

        self.start()
        for member in self._members:
            if not member.is_released and member.process.stdin:
                member.is_released = True
                with suppress(OSError), member.process.stdin as pipe:  # it may just have died
                    pipe.write(b"\n")

    def _let_go(self, member: _Member) -> None:
        member.process.kill()
        member.process.wait()
        self._members.remove(member)

    def _check_exit(self, member: _Member) -> None:
        if member.process.returncode == NO_ROOM:
            raise CannotWrite(f"Cannot write in {home.folder()}: its disk is full or failing.")

        self._false_starts = self._false_starts + 1 if member.process.returncode == 1 else 0
        if self._false_starts == _MOST_FALSE_STARTS:
            self._false_starts = 0
            raise Refusal(f"The workers keep failing. {home.log_file()} has the cause.")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _lower_priority(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):  # it has died already
        process = psutil.Process(pid)
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", process.nice() + _NICENESS))


def _hire(device: str, queues: Sequence[str]) -> _Member:
    member = _Member(device)
    arguments = [member.name, str(os.getpid()), device, *queues]
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    places = {"TIERCEL_HOME": str(home.folder()), "TIERCEL_MODELS": str(home.models_folder())}
    with writing(home.log_file()), home.log_file().open("ab") as log:
        member.process = subprocess.Popen(
            # -P: a corpus.py in the user's folder must not be taken for our package.
            [sys.executable, "-P", "-m", "tiercel.worker", *arguments],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd=home.folder(),
            env=os.environ | one_thread | places,
        )
    return member
