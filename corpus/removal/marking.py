"""Marking the recordings and files that the ledger names, so that nothing reads them again."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction

from corpus.models import AnnotationFile, Recording, Rendition, SourceFile, Tier
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span, merged
from corpus.removal.ledger import WHOLE, Tombstone


@transaction.atomic
def mark_removed(tombstones: Sequence[Tombstone]) -> None:
    if not tombstones:
        return

    by_key: dict[str, list[Span]] = defaultdict(list)
    by_digest: dict[str, list[Span]] = defaultdict(list)
    by_tier: dict[str, list[Span]] = defaultdict(list)
    for gone in (gone for tombstone in tombstones for gone in tombstone.gone):
        by_key[gone.recording] += gone.spans
        for digest, origin_ms in gone.origins.items():
            by_digest[digest] += _in_file(gone.spans, origin_ms)
        for digest, origin_ms in gone.tiers.items():
            by_tier[digest] += _in_file(gone.spans, origin_ms)

    # Another version of a transcript, even one that has no recording.
    for tier, digest in Tier.objects.values_list("digest", "annotation_file__digest"):
        if tier in by_tier:
            by_digest[digest] += by_tier[tier]

    for pk, key, exclusion, removed in Recording.objects.values_list(
        "pk", "key", "exclusion", "removed"
    ):
        if key in by_key:
            is_whole = WHOLE in by_key[key] and exclusion != Reason.GONE
            wanted = (Reason.REMOVED.value if is_whole else exclusion, _stored(by_key[key]))
            if wanted != (exclusion, removed):
                Recording.objects.filter(pk=pk).update(exclusion=wanted[0], removed=wanted[1])

    links = {
        file: (key, 0) for file, key in Rendition.objects.values_list("file", "recording__key")
    }
    paired = AnnotationFile.objects.exclude(recording=None)
    links |= {row[0]: row[1:] for row in paired.values_list("file", "recording__key", "origin_ms")}

    for pk, digest, removed in SourceFile.objects.values_list("pk", "digest", "removed"):
        # A transcript whose recording has left the folder keeps the marks that it had.
        spans = list(map(Span._make, removed))
        if pk in links:
            key, origin_ms = links[pk]
            spans = _in_file(by_key.get(key, []), origin_ms)

        if (stored := _stored([*spans, *by_digest.get(digest, [])])) != removed:
            SourceFile.objects.filter(pk=pk).update(removed=stored)


def _in_file(spans: Sequence[Span], origin_ms: int) -> list[Span]:
    return [span if span == WHOLE else span.shifted(-origin_ms) for span in spans]


def _stored(spans: list[Span]) -> list[list[int]]:
    return [list(span) for span in merged(spans)]
