"""What a removal must know of a transcript whose times were corrected as a whole."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from corpus.models import Recording, Segment
from corpus.pipeline.realignment.retiming import Retiming, may_have_moved
from corpus.pipeline.spans import Span


class MovedLine(NamedTuple):
    span: Span
    speaker: str
    digest: str
    repeats: list[Span]  # other lines of the recording that have the same text

    def was_at(self, span: Span) -> bool:
        return span not in self.repeats and may_have_moved(span, self.span)


def moved_lines(recording: Recording, segments: QuerySet[Segment]) -> Iterator[MovedLine]:
    rows = segments.values_list("start_ms", "end_ms", "speaker__public_name", "digest")
    others = recording.segments.exclude(pk__in=segments)
    for start, end, speaker, digest in rows:
        repeats = others.filter(digest=digest).values_list("start_ms", "end_ms")
        yield MovedLine(Span(start, end), speaker, digest, list(map(Span._make, repeats)))


def retimings_of(recording: Recording) -> dict[str, Retiming]:
    """By the key and the digest of each file, and by the digests of its tiers."""
    return {
        name: retiming
        for one in recording.annotation_files.all()
        if (retiming := one.retiming)
        for name in (one.key, one.digest, *one.tiers.values_list("digest", flat=True))
    }
