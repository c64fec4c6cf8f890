"""How long a program or a block takes, and how much memory."""

import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from corpus.pipeline.digests import file_digest

TIERCEL = Path(sysconfig.get_path("scripts")) / "tiercel"
PEERS = Path(__file__).parents[1] / "peers"

_WATCH_SECONDS = 0.2


class Failed(Exception):
    """What was being timed did not do its work."""


@dataclass(frozen=True)
class Took:
    seconds: float
    processor: float | None = None  # seconds, of all its processes
    peak_bytes: int | None = None  # resident in the largest process, sampled
    output: str = field(default="", repr=False)


def run(*command: object, environment: Mapping[str, str] | None = None) -> Took:
    peaks, has_ended = [0], threading.Event()

    def watch(pid: int) -> None:
        while not has_ended.wait(_WATCH_SECONDS):
            with suppress(psutil.Error):  # a process may end at any moment
                peaks.extend(one.memory_info().rss for one in family(pid))

    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started, spent = time.perf_counter(), _spent_by_children()
        with subprocess.Popen(
            list(map(str, command)),
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        ) as process:
            threading.Thread(target=watch, args=[process.pid], daemon=True).start()
        seconds = time.perf_counter() - started
        has_ended.set()

        output.seek(0)
        errors.seek(0)
        said, complaint = (file.read().decode(errors="replace") for file in (output, errors))

    if process.returncode:
        raise Failed(f"{' '.join(map(str, command))} failed:\n{said[-1000:]}{complaint[-2000:]}")
    return Took(seconds, _spent_by_children() - spent, max(peaks) or None, said)


def peer(name: str, *arguments: object) -> Took:
    return run(sys.executable, PEERS / f"{name}.py", *arguments)


def clocked(work: Callable[[], object]) -> Took:
    started = time.perf_counter()
    work()
    return Took(time.perf_counter() - started)


def median_of(count: int, measure: Callable[[], Took]) -> Took:
    runs = [measure() for _ in range(count)]
    middle = statistics.median_low(one.seconds for one in runs)
    return next(one for one in runs if one.seconds == middle)


def warm(archive: Path) -> None:
    """Bring every file into the system's cache, so that neither side waits for the disk."""
    for path in archive.rglob("*.*"):
        file_digest(path)


def require(is_right: object, fault: str) -> None:
    if not is_right:
        raise Failed(fault)


def family(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def _spent_by_children() -> float:
    times = os.times()
    return times.children_user + times.children_system
