"""Wall and processor time together, since a busy machine stretches only the first."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Times:
    wall: float = 0.0
    processor: float = 0.0

    def __add__(self, other: "Times") -> "Times":
        return Times(self.wall + other.wall, self.processor + other.processor)

    def __sub__(self, other: "Times") -> "Times":
        return Times(self.wall - other.wall, self.processor - other.processor)


def now() -> Times:
    return Times(time.perf_counter(), time.process_time())
