"""Taking removed material out of the database. A higher app adds its own eraser to ERASERS."""

from collections.abc import Sequence

import msgspec
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from corpus.models import Decision, Lexicon, Recording, Turns, Usage
from corpus.pipeline.edits import Edit
from corpus.pipeline.spans import Span
from corpus.removal import ERASERS
from corpus.removal.extent import Extent
from corpus.removal.ledger import Tombstone
from corpus.removal.marking import mark_removed
from corpus.rows import by_ids
from corpus.search.index import index_recordings
from corpus.segments.derive import refresh


@transaction.atomic
def erase(extent: Extent, tombstones: Sequence[Tombstone]) -> None:
    mark_removed(tombstones)
    blanked = [pk for key in extent.spans for pk in _blank_decisions(extent, key)]
    for name in ERASERS:
        import_string(name)(extent, blanked)

    for recording in extent.recordings:
        extent.segments_of(recording).delete()
        if extent.is_whole(recording):
            Turns.objects.filter(recording=recording).delete()
            Recording.objects.filter(pk=recording.pk).update(
                snr=None, c50=None, quality="", untranscribed_ms=0
            )

    collections = {recording.session.collection_id for recording in extent.recordings}
    Usage.objects.filter(collection__in=collections).delete()
    Lexicon.objects.filter(collection__in=collections).delete()

    for some in by_ids(Recording.objects.all(), [one.pk for one in extent.recordings]):
        ids = list(some.values_list("pk", flat=True))
        refresh(ids)
        index_recordings(ids)


def _blank_decisions(extent: Extent, key: str) -> list[int]:
    """The log keeps who decided, and when. What is left of an edit's lines returns to review."""
    blanked = []
    for decision in Decision.objects.filter(kind=Decision.Kind.SEGMENT, subject=key):
        spans = [Span(decision.start_ms or 0, decision.end_ms or 0)]
        lines = []
        if decision.detail:
            edit = msgspec.convert(decision.detail, Edit)
            spans += [one.span for one in edit.sources] + [one.span for one in edit.parts]
            lines = [*edit.sources, *edit.made]

        has_moved = any(extent.held_line(key, line) for line in lines)
        if not has_moved and not any(extent.overlaps(key, span) for span in spans):
            continue

        if decision.detail:
            decision.verdict = "review"
            decision.start_ms = min(span.start for span in spans)
            decision.end_ms = max(span.end for span in spans)
        elif decision.digest:
            decision.undone_at = decision.undone_at or timezone.now()
        decision.detail, decision.digest = None, ""
        decision.save()
        blanked.append(decision.pk)
    return blanked
