"""What a newcomer waits for first."""

import sys
import time

from benchmarks.speed.bench import Bench
from benchmarks.speed.homes import Home
from benchmarks.speed.registry import COMMAND, PAGE, Target, Timing, Timings, case
from benchmarks.speed.timing import TIERCEL, Took, median_of, run


@case(None)
def help(bench: Bench, _: float) -> Timings:
    took = median_of(7, lambda: run(TIERCEL, "--help"))
    bare = median_of(7, lambda: run(sys.executable, "-c", "import click"))
    yield Timing("`tiercel --help`", COMMAND, took, ("importing click", bare), Target(seconds=0.3))


@case(None)
def demo(bench: Bench, _: float) -> Timings:
    """In a new home, with whatever models this computer has downloaded."""
    with bench.folder() as folder:
        started = time.perf_counter()
        with Home(folder).served("demo"):
            took = Took(time.perf_counter() - started)
    yield Timing("`tiercel demo`, to its first page", PAGE, took, target=Target(seconds=30))
