"""Marking the recordings and files that the ledger names, so that nothing reads them again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction

from corpus.models import AnnotationFile, Recording, Rendition, SourceFile, Tier
from corpus.pipeline.realignment.retiming import Retiming
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span, merged
from corpus.removal.extent import Extent
from corpus.removal.ledger import WHOLE, Gone, Tombstone
from corpus.removal.pairings import Pairings


@transaction.atomic
def mark_removed(tombstones: Sequence[Tombstone]) -> None:
    if not tombstones:
        return

    gone = [one for tombstone in tombstones for one in tombstone.gone]
    by_key = Extent.named_in(tombstones).spans
    _mark_recordings(by_key)

    pairings = Pairings()
    _mark_files(by_key, _by_digest(gone), _by_retiming(gone, pairings), pairings)


def _mark_recordings(by_key: Mapping[str, Sequence[Span]]) -> None:
    rows = Recording.objects.values_list("pk", "key", "exclusion", "removed")
    for pk, key, exclusion, removed in rows:
        if spans := by_key.get(key):
            is_whole = WHOLE in spans and exclusion != Reason.GONE
            wanted = (Reason.REMOVED.value if is_whole else exclusion, _stored(spans))
            if wanted != (exclusion, removed):
                Recording.objects.filter(pk=pk).update(exclusion=wanted[0], removed=wanted[1])


def _mark_files(
    by_key: Mapping[str, Sequence[Span]],
    by_digest: Mapping[str, list[Span]],
    retimed: Mapping[int, list[Span]],
    pairings: Pairings,
) -> None:
    links = {
        file: (key, 0) for file, key in Rendition.objects.values_list("file", "recording__key")
    }
    paired = AnnotationFile.objects.exclude(recording=None).exclude(pk__in=pairings.changed)
    links |= {row[0]: row[1:] for row in paired.values_list("file", "recording__key", "origin_ms")}
    links |= {
        one.file_id: (one.recording.key, one.origin_ms)
        for one in pairings.changed.values()
        if one.recording
    }

    for pk, digest, removed in SourceFile.objects.values_list("pk", "digest", "removed"):
        # A transcript whose recording has left the folder keeps the marks that it had.
        spans = list(map(Span._make, removed))
        if pk in retimed:
            spans = retimed[pk]
        elif pk in links:
            key, origin_ms = links[pk]
            spans = _in_file(by_key.get(key, []), origin_ms)

        if (stored := _stored([*spans, *by_digest.get(digest, [])])) != removed:
            SourceFile.objects.filter(pk=pk).update(removed=stored)


def _by_digest(gone: Sequence[Gone]) -> dict[str, list[Span]]:
    """Of files. Another version of a transcript is among them, even one with no recording."""
    by_digest: dict[str, list[Span]] = defaultdict(list)
    for one in gone:
        for digest, origin_ms in (one.origins | one.tiers).items():
            by_digest[digest] += _in_file(one.spans, origin_ms, one.retimings.get(digest))

    for tier, digest in Tier.objects.values_list("digest", "annotation_file__digest"):
        if tier in by_digest:
            by_digest[digest] += by_digest[tier]
    return by_digest


def _by_retiming(gone: Sequence[Gone], pairings: Pairings) -> dict[int, list[Span]]:
    """By file. One whose times are corrected loses the lines that lie in a stretch or once did."""
    by_key = defaultdict(list)
    for one in gone:
        by_key[one.recording].append(one)

    marked: dict[int, list[Span]] = defaultdict(list)
    retimed = AnnotationFile.objects.filter(is_retimed=True).exclude(pk__in=pairings.changed)
    for annotated in retimed.select_related("recording"):
        for one in by_key[annotated.recording.key if annotated.recording else ""]:
            for retiming in {annotated.retiming, one.retimings.get(annotated.key)}:
                marked[annotated.file_id] += _in_file(one.spans, annotated.origin_ms, retiming)
    return marked


def _in_file(spans: Sequence[Span], origin_ms: int, retiming: Retiming | None = None) -> list[Span]:
    undone = (retiming or Retiming()).undone
    return [span if span == WHOLE else undone(span.shifted(-origin_ms)) for span in spans]


def _stored(spans: Iterable[Span]) -> list[list[int]]:
    return [list(span) for span in merged(spans)]
