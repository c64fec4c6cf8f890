"""What a removal must know of a transcript whose times were corrected as a whole."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from corpus.models import AnnotationFile, Recording, Segment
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
    alike = recording.segments.filter(digest__in=segments.values("digest")).exclude(pk__in=segments)
    repeats: dict[str, list[Span]] = defaultdict(list)
    for start, end, digest in alike.values_list("start_ms", "end_ms", "digest"):
        repeats[digest].append(Span(start, end))

    rows = segments.values_list("start_ms", "end_ms", "speaker__public_name", "digest")
    for start, end, speaker, digest in rows:
        yield MovedLine(Span(start, end), speaker, digest, repeats[digest])


def retimings_of(annotated: Iterable[AnnotationFile]) -> dict[str, Retiming]:
    """By the key and the digest of each file, and by the digests of its tiers."""
    return {
        name: retiming
        for one in annotated
        if (retiming := one.retiming)
        for name in (one.key, one.digest, *one.tiers.values_list("digest", flat=True))
    }
