"""Storing what the checks that run as stages of their own have found."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction

from corpus.models import Finding, Segment
from corpus.rows import by_ids, insert
from corpus.segments.service import refresh_once_heard

Found = Mapping[tuple[int, str], Mapping[str, Any]]  # evidence, by segment id and check name

_COLUMNS = ("segment", "name", "recording", "evidence")


@transaction.atomic(savepoint=False)
def record_findings(recording_ids: Collection[int], names: Collection[str], found: Found) -> None:
    """All that the checks `names` find in these recordings. A segment may have gone meanwhile."""
    if changed := store_findings(recording_ids, names, found):
        refresh_once_heard(changed)


def store_findings(
    recording_ids: Collection[int], names: Collection[str], found: Found
) -> set[int]:
    """Likewise, but returns the recordings that the caller must derive again."""
    stored = Finding.objects.filter(recording__in=recording_ids, name__in=names)
    before = {row[:2]: row[2:] for row in stored.values_list(*_COLUMNS, "pk")}

    # Most are as they were, and are left alone.
    kept = {key for key in before.keys() & found.keys() if before[key][1] == found[key]}
    for some in by_ids(Finding.objects.all(), [before[key][2] for key in before.keys() - kept]):
        some.delete()

    new = sorted(found.keys() - kept)
    batches = by_ids(Segment.objects.all(), {segment_id for segment_id, _ in new})
    homes = dict(row for some in batches for row in some.values_list("pk", "recording"))
    rows = [(pk, name, homes[pk], json.dumps(found[pk, name])) for pk, name in new if pk in homes]
    insert(Finding, _COLUMNS, rows)

    changed = {recording for pk, name, recording, _ in rows if (pk, name) not in before}
    return changed | {before[key][0] for key in before.keys() - found.keys()}
