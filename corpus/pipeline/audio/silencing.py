"""Sound with some stretches of it silenced."""

from collections.abc import Sequence

from corpus.pipeline.audio.samples import Samples, Track, to_samples
from corpus.pipeline.spans import Span


class Silenced:
    def __init__(self, track: Track, spans: Sequence[Span]) -> None:
        self._track, self._spans = track, spans
        self.rate, self.channels = track.rate, track.channels
        self.frames, self.codec = track.frames, track.codec

    def read(self, start: int, count: int, channel: int | None) -> Samples:
        return silence(self._track.read(start, count, channel), start, self.rate, self._spans)


def silence(block: Samples, first_frame: int, rate: int, spans: Sequence[Span]) -> Samples:
    for span in spans:
        start, end = (max(0, to_samples(ms, rate) - first_frame) for ms in span)
        if start < len(block) and end:
            block = block.copy()
            block[start:end] = 0
    return block
