"""Storing what the checks that run as stages of their own have found."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction

from corpus.models import Finding, Segment
from corpus.rows import by_ids
from corpus.segments.derive import refresh

Found = Mapping[tuple[int, str], Mapping[str, Any]]  # evidence, by segment id and check name


@transaction.atomic
def record_findings(recording_ids: Collection[int], names: Collection[str], found: Found) -> None:
    """All that the checks `names` find in these recordings. A segment may have gone meanwhile."""
    stored = Finding.objects.filter(recording__in=recording_ids, name__in=names)
    before = set(stored.values_list("recording", "segment", "name"))
    stored.delete()

    batches = by_ids(Segment.objects.all(), {segment_id for segment_id, _ in found})
    homes = dict(row for some in batches for row in some.values_list("pk", "recording"))
    after = {(homes[pk], pk, name) for pk, name in found if pk in homes}
    Finding.objects.bulk_create(
        Finding(recording_id=recording_id, segment_id=pk, name=name, evidence=found[pk, name])
        for recording_id, pk, name in sorted(after)
    )

    if changed := {recording_id for recording_id, *_ in before ^ after}:
        refresh(changed)
