"""The worker processes on this computer: started, replaced when they die or hang, and stopped."""

import os
import subprocess
import sys
import uuid
from contextlib import suppress
from dataclasses import dataclass, field

from corpus import home
from corpus.pipeline.errors import CannotWrite, Refusal, writing
from corpus.pipeline.networks.runtime import Device, choose_device

NO_ROOM = 28  # a worker's exit status when the database or broker cannot be written

_MOST_BY_DEFAULT = 8  # beyond this they wait for the disk and for SQLite's one writer
_MOST_FALSE_STARTS = 5


@dataclass
class _Member:
    device: str
    name: str = field(default_factory=lambda: uuid.uuid4().hex)
    process: subprocess.Popen[bytes] = field(init=False)
    is_released: bool = False
    has_registered: bool = False


class Crew:
    """Workers are started before Django is loaded, so that they and the command load together."""

    def __init__(self, size: int | None, device: Device) -> None:
        """One worker gets `device`, since several would only compete for the GPU's memory."""
        self._size = size or min(cores(), _MOST_BY_DEFAULT)
        self._device = choose_device(device) if device == "cuda" else device
        self._members: list[_Member] = []
        self._false_starts = 0

    def start(self) -> None:
        home.secret_key()  # before the workers can race to make it
        while len(self._members) < self._size:
            is_taken = any(member.device == self._device for member in self._members)
            self._members.append(_hire("cpu" if is_taken else self._device))

    def tend(self) -> None:
        """Call it often while there is work, once the database is ready."""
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

    def stop(self) -> None:
        """Nothing is lost by killing them: a job's result counts only once it is committed."""
        for member in self._members:
            member.process.kill()
        for member in list(self._members):
            self._let_go(member)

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


def _hire(device: str) -> _Member:
    member = _Member(device)
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    places = {"TIERCEL_HOME": str(home.folder()), "TIERCEL_MODELS": str(home.models_folder())}
    with writing(home.log_file()), home.log_file().open("ab") as log:
        member.process = subprocess.Popen(
            # -P: a corpus.py in the user's folder must not be taken for our package.
            [sys.executable, "-P", "-m", "tiercel.worker", member.name, str(os.getpid()), device],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd=home.folder(),
            env=os.environ | one_thread | places,
        )
    return member
