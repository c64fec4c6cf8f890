"""How far a run has come."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Point:
    step: int
    loss: float  # the mean since the last point. A recogniser's is in nats a character
    learning_rate: float
    dev_error: float | None = None  # a share, as a mean over languages. A recogniser's is its CER


@dataclass(frozen=True)
class Progress:
    steps: int
    batch_size: int
    clips: int  # that it trains on
    left_out: dict[str, int] = field(default_factory=dict)  # the other clips, by reason
    step: int = 0
    curve: tuple[Point, ...] = ()  # all of it so far, in some 200 points at most
    best_step: int = 0  # whose weights are kept: 0 if none did better on dev than the first
    best_error: float | None = None  # with no dev clips, the last step's weights are kept
    seconds: float = 0.0  # spent on the steps so far
    is_finished: bool = False  # and the model is saved

    @property
    def epochs(self) -> float:
        return self.steps / math.ceil(self.clips / self.batch_size)

    @property
    def seconds_left(self) -> float | None:
        return self.seconds / self.step * (self.steps - self.step) if self.step else None


# Called after each step. It answers whether to go on: if not, the run is saved and the call ends.
Watch = Callable[[Progress], bool]
