"""What a case is, and what it reports.

    @case(20, "hours")
    def verify(bench: Bench, hours: float) -> Timings:
        release = bench.corpus(hours).home.release
        yield Timing("Verify a release", COMMAND, run(TIERCEL, "verify", release))

It is called with a tenth of that size, and then with all of it.
"""

import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from benchmarks.speed import cases
from benchmarks.speed.timing import Took

if TYPE_CHECKING:
    from benchmarks.speed.bench import Bench  # which needs the `benchmarks` group

COMMAND, API, PAGE, LIBRARY = "command", "API", "page", "library"


@dataclass(frozen=True)
class Target:
    """It holds for the larger input."""

    seconds: float | None = None
    speed: float | None = None  # times the baseline's
    peak_bytes: float | None = None
    sent_bytes: float | None = None


@dataclass(frozen=True)
class Timing:
    what: str
    interface: str
    took: Took
    beside: tuple[str, Took] | None = None
    target: Target | None = None
    sent_bytes: int | None = None


@dataclass(frozen=True)
class Untimed:
    """Said under the table, so that nothing is left out in silence."""

    what: str


Timings = Iterator[Timing | Untimed]
Measure = Callable[["Bench", float], Timings]


@dataclass(frozen=True)
class Case:
    name: str
    measure: Measure
    size: float | None  # of the larger input, unless there is only one
    unit: str
    is_slow: bool  # it runs only with --all, or by name


_CASES: list[Case] = []


def case(size: float | None, unit: str = "", slow: bool = False) -> Callable[[Measure], Measure]:
    def register(measure: Measure) -> Measure:
        _CASES.append(Case(measure.__name__.replace("_", "-"), measure, size, unit, slow))
        return measure

    return register


def all_cases() -> list[Case]:
    for module in pkgutil.iter_modules(cases.__path__, f"{cases.__name__}."):
        import_module(module.name)
    return sorted(_CASES, key=lambda one: one.is_slow)
