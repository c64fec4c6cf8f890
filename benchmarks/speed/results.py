"""Running a case at both its sizes, and judging what it reports."""

import math
import traceback
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from benchmarks.speed.registry import Case, Timing, Untimed

if TYPE_CHECKING:
    from benchmarks.speed.bench import Bench

GROWTH = 10


@dataclass(frozen=True)
class Row:
    case: str
    size: str  # of the larger input
    small: Timing | None
    large: Timing
    is_judged: bool  # a target says nothing of a run at another scale

    @property
    def growth(self) -> float | None:
        return self.large.took.seconds / self.small.took.seconds if self.small else None

    @property
    def margin(self) -> float | None:
        """Under 1, it misses its target."""
        target, took = self.large.target, self.large.took
        if not (target and self.is_judged):
            return None

        pairs = [
            (target.seconds, took.seconds),
            (speed_of(self.large), target.speed),
            (target.peak_bytes, took.peak_bytes),
            (target.sent_bytes, self.large.sent_bytes),
        ]
        return min((more / less for more, less in pairs if more and less), default=None)

    @property
    def is_met(self) -> bool | None:
        return None if self.margin is None else self.margin >= 1


@dataclass
class Results:
    rows: list[Row] = field(default_factory=list)
    untimed: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def add(self, more: "Results") -> None:
        self.rows += more.rows
        self.untimed += more.untimed
        self.failures += more.failures


def speed_of(timing: Timing | None) -> float | None:
    """Over 1, Tiercel is the quicker."""
    return timing.beside[1].seconds / timing.took.seconds if timing and timing.beside else None


def worst_first(rows: list[Row]) -> list[Row]:
    """Misses lead. The others go by their target, else by their baseline, or by their growth."""

    def standing(row: Row) -> tuple[bool, float]:
        own = row.margin or (not row.large.target and speed_of(row.large)) or math.inf
        if row.growth and row.growth > GROWTH:
            own = min(own, GROWTH / row.growth)
        return row.is_met is not False, own

    return sorted(rows, key=standing)


def run_case(case: Case, bench: "Bench", scale: float) -> Results:
    """If it fails, what it had reported is kept."""
    results, rows = Results(), dict[tuple[str, str], Row]()
    sizes = [case.size * scale / GROWTH, case.size * scale] if case.size else [0]

    for number, size in enumerate(sizes, 1):
        bench.is_larger = is_last = number == len(sizes)
        label = f"{size:,.10g} {case.unit}" if case.size else ""
        try:
            for one in case.measure(bench, round(size, 6)):
                if isinstance(one, Untimed):
                    results.untimed += [one.what] * is_last
                    continue

                earlier = rows.get((one.what, one.interface))
                is_judged = is_last and (scale == 1 or not case.size)
                row = Row(case.name, label, earlier.large if earlier else None, one, is_judged)
                rows[one.what, one.interface] = row
        except Exception:
            results.failures.append(f"{case.name} {label}\n{traceback.format_exc(-3)}")
            break

    results.rows = list(rows.values())
    return results
