"""What a model learns from, or is asked about."""

from collections.abc import Callable
from dataclasses import dataclass

import soxr

from corpus.pipeline.audio.samples import Samples

Sound = tuple[Samples, int]  # one channel, and its rate in hertz


@dataclass(frozen=True, slots=True)
class Example:
    """Several GPUs get their examples by pickling, in processes that have no Django."""

    id: str
    language: str
    text: str  # in NFC. Empty for a clip that is only to be transcribed
    seconds: float
    sound: Callable[[], Sound]

    def samples(self, rate: int) -> Samples:
        samples, own_rate = self.sound()
        return samples if own_rate == rate else soxr.resample(samples, own_rate, rate)
