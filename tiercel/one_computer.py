"""Keeping SQLite's files to one computer at a time.

Its write-ahead log is indexed in memory that the processes share. Over a network drive, two
computers would each have their own index, and would corrupt the database with no error.
"""

import os
import secrets
import socket
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from corpus import home
from corpus.pipeline.errors import Refusal
from tiercel import environment

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def keep_to_one_computer() -> None:
    if not (os.environ.get("DATABASE_URL") and environment.broker_url()):
        home.secret_key()  # it makes the home
        _claim(home.subfolder("locks", "computers"))


@cache
def _claim(folder: Path) -> FileLock:
    """The process holds the lock from now on, and the system lets it go when that ends."""
    own = folder / f"{os.getpid()}@{_computer()}@{secrets.token_hex(4)}"  # containers share pids
    with home.lock("computer"):
        for other in folder.glob("[0-9]*@*"):
            if not _is_held(other):
                other.unlink(missing_ok=True)
            elif not _is_here(other.name):
                raise Refusal(
                    f"Tiercel is running on another computer in {home.folder()}, and SQLite would "
                    "be damaged if two used it. Stop it there, or give both computers "
                    "DATABASE_URL and CELERY_BROKER_URL."
                )

        lock = FileLock(own, thread_local=False)
        lock.acquire()
    return lock


def _computer() -> str:
    """Containers have host names of their own, but share their kernel's memory."""
    return _BOOT_ID.read_text().strip() if sys.platform == "linux" else socket.gethostname()


def _is_here(name: str) -> bool:
    pid, computer, *_ = name.split("@")
    if computer == _computer() or sys.platform != "darwin":
        return computer == _computer()

    import psutil

    return psutil.pid_exists(int(pid))  # a Mac's name changes with its network


def _is_held(path: Path) -> bool:
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True
