"""A stretch of a recording that reads as a recording of its own."""

from dataclasses import dataclass, replace

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.audio.source import Source
from corpus.pipeline.spans import Span


@dataclass(frozen=True)
class _Excerpt(Source):
    start_ms: int

    def read(self, span: Span, rate: int, channel: int | None = None) -> Samples:
        shifted = Span(span.start + self.start_ms, span.end + self.start_ms)
        return super().read(shifted, rate, channel)


def middle_of(source: Source, most_ms: int) -> Source:
    length = min(most_ms, source.info.duration_ms)
    start = (source.info.duration_ms - length) // 2
    return _Excerpt(replace(source.info, duration_ms=length), source.track, start)
