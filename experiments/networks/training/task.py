"""What a recipe gives the loop."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor, nn

from corpus.pipeline.training.settings import TrainingSettings
from experiments.networks.training.examples import Example
from experiments.networks.training.features import FeatureCache


class Task(nn.Module, ABC):
    """A network and its loss. The loop trains and saves the parameters that want gradients."""

    def fault(self, example: Example) -> str:
        """Why it cannot learn from this example, or nothing if it can."""
        return ""

    def can_check(self, example: Example) -> bool:
        """Whether it can answer for this dev example."""
        return True

    def footprint(self, seconds: float) -> float:
        """The seconds of sound that a clip of this length takes up in a pass."""
        return seconds

    def size(self, example: Example) -> int:
        """Its share of a batch's loss, which is reported for each unit of this."""
        return 1

    def head(self) -> list[nn.Parameter]:
        """Those that learn at `head_learning_rate`."""
        return []

    @abstractmethod
    def forward(self, examples: Sequence[Example]) -> Tensor:
        """The sum of their losses."""

    @abstractmethod
    def errors(self, examples: Sequence[Example]) -> list[tuple[int, int]]:
        """For each, how many things it gets wrong, and out of how many."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Called last, so it may take the task apart."""


@dataclass(frozen=True)
class Recipe:
    name: str  # with the examples and the settings, it tells one run from another
    make_task: Callable[[Sequence[Example], TrainingSettings, FeatureCache], Task]  # picklable
    length: Callable[[int, int], "Length"]  # the default, for so many clips and languages
    features: Path | None = None  # a cache that several share. Whoever names one deletes it


@dataclass(frozen=True)
class Length:
    epochs: float
    batch_size: int
