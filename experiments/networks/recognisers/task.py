"""What fine-tuning is like for every kind of recogniser."""

from abc import abstractmethod
from collections.abc import Sequence

from corpus.pipeline.errors import Refusal
from corpus.pipeline.scoring.errors import count
from corpus.pipeline.training.settings import TrainingSettings
from experiments.networks.training.examples import Example
from experiments.networks.training.task import Task

NO_TEXT = "It has no text"
NO_SOUND = "It is too short to hear"

LEAST_SECONDS = 0.05  # a frame of wav2vec 2.0 reaches over half of this


class RecognitionTask(Task):
    def __init__(self, max_seconds: float) -> None:
        super().__init__()
        self._max_seconds = max_seconds

    def fault(self, example: Example) -> str:
        """A long clip is left out, since cutting it would part its sound from its text."""
        if example.seconds > self._max_seconds:
            return f"It is longer than {self._max_seconds:g} seconds"
        if example.seconds < LEAST_SECONDS:
            return NO_SOUND
        return "" if example.text.strip() else NO_TEXT

    def can_check(self, example: Example) -> bool:
        return not RecognitionTask.fault(self, example)

    def size(self, example: Example) -> int:
        return len(example.text)

    def errors(self, examples: Sequence[Example]) -> list[tuple[int, int]]:
        pairs = zip(examples, self.guesses(examples), strict=True)
        counts = [count(example.text, guess) for example, guess in pairs]
        return [(one.char_errors, one.chars) for one in counts]

    @abstractmethod
    def guesses(self, examples: Sequence[Example]) -> list[str]: ...


def check_layers(settings: TrainingSettings, layers: int) -> None:
    kept = min(settings.kept_layers or layers, layers)
    if settings.frozen_layers > kept:
        raise Refusal(
            f"The encoder has {kept} layers, so `frozen_layers` cannot be more than that."
        )
