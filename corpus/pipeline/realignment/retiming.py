"""One correction for all the times of an annotation file, and what it was made for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from corpus.pipeline.annotations.model import Annotation, Document
from corpus.pipeline.spans import Span

MAX_OFFSET_MS = 30_000
MIN_RATE, MAX_RATE = 0.8, 1.25  # 25 against 30 frames a second lies well within

_MARKS = 32
_UNMOVED_SHARE = 0.75  # of the marks, for a file to count as having the same times
_SAME_LENGTH_MS = 200  # a recording that was encoded again
_CLAMPED_MS = 50  # what a line may lose at an end of its recording

# One clock's time over the other's.
MIX_UPS = {
    48_000 / 44_100: "44.1 and 48 kHz",
    30_000 / 1001 / 25: "25 and 29.97 frames a second",
    25 / 24: "24 and 25 frames a second",
    1.001: "29.97 and 30 frames a second",
}


class Retiming(NamedTuple):
    """A time in the file is multiplied by `rate`, and then `offset_ms` is added."""

    offset_ms: int = 0
    rate: float = 1.0

    def time(self, ms: float) -> int:
        return round(ms * self.rate) + self.offset_ms

    def span(self, span: Span) -> Span:
        return Span(self.time(span.start), self.time(span.end))

    def undone(self, span: Span) -> Span:
        """Where the file itself has what now lies at `span`."""
        return Span(*(round((ms - self.offset_ms) / self.rate) for ms in span))

    def document(self, document: Document) -> Document:
        def moved(annotation: Annotation) -> Annotation:
            return annotation._replace(span=self.span(annotation.span))

        tiers = [
            replace(tier, annotations=tuple(map(moved, tier.annotations)))
            for tier in document.tiers
        ]
        return replace(document, tiers=tuple(tiers))

    @property
    def mix_up(self) -> str:
        """The two rates whose confusion would explain its drift, if any would."""
        stretch = max(self.rate, 1 / self.rate)
        for ratio, names in MIX_UPS.items():
            if abs(stretch - ratio) <= 0.03 * (ratio - 1):
                return names
        return ""


@dataclass(frozen=True)
class Proposal:
    """It holds for one recording, and for as long as the file keeps its times."""

    retiming: Retiming
    recording: str  # its key
    duration_ms: int
    origin_ms: int
    file_digest: str
    marks: tuple[Span, ...]  # of lines from across the file, in its own time

    lines_heard: int
    lines_fitting: int  # those of them that were found where the correction puts them

    def is_for(self, recording: str, duration_ms: int, origin_ms: int) -> bool:
        is_as_long = abs(duration_ms - self.duration_ms) <= _SAME_LENGTH_MS
        return is_as_long and (recording, origin_ms) == (self.recording, self.origin_ms)

    def still_fits(self, document: Document, removed: Sequence[Span]) -> bool:
        """Mending some lines in ELAN leaves the fault. Shifting them all does not."""
        spans = {one.span for tier in document.tiers for one in tier.annotations}
        marks = [mark for mark in self.marks if not any(map(mark.overlap, removed))]
        return sum(mark in spans for mark in marks) >= _UNMOVED_SHARE * len(marks)


def marks_of(spans: Iterable[Span]) -> tuple[Span, ...]:
    ordered = sorted(spans)
    return tuple(ordered[:: -(-len(ordered) // _MARKS)])


def may_have_moved(old: Span, new: Span) -> bool:
    """Whether some correction of a whole file would take a line from one place to the other."""
    if abs(new.length - old.length) <= _CLAMPED_MS and abs(new.start - old.start) <= MAX_OFFSET_MS:
        return True
    if old.length <= 0 or not MIN_RATE <= (rate := new.length / old.length) <= MAX_RATE:
        return False

    rounding_ms = 2 * old.start / old.length  # the rate is known only from two rounded lengths
    return abs(new.start - rate * old.start) <= MAX_OFFSET_MS + rounding_ms
