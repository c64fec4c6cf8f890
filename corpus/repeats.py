"""Findings of repeated text. They name other lines by place, and only in their own collection."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q

from corpus.gates import with_bar
from corpus.models import Finding, Recording, Segment
from corpus.pipeline.checks.found.texts import REPEATS, checks
from corpus.pipeline.reasons import Reason
from corpus.pipeline.repeats.finding import find_repeats
from corpus.pipeline.repeats.lines import Found, Written
from corpus.pipeline.settings import Settings
from corpus.pipeline.spans import Span
from corpus.removal.extent import Extent
from corpus.rows import by_ids, overwrite
from corpus.segments.derive import refresh
from corpus.segments.findings import store_findings

WRITTEN = ("pk", "recording", "start_ms", "end_ms", "speaker", "words__text")

_UNSHOWN = (Reason.ON_HOLD, Reason.WITHHELD_DOMAIN)


def written(row: Any, translation: str = "") -> Written:
    """The row has a segment's WRITTEN columns, by name."""
    span = Span(row.start_ms, row.end_ms)
    return Written(row.pk, row.recording, span, row.speaker, row.words__text, translation)


@dataclass
class Search:
    """Through the lines that one job checks."""

    settings: Settings
    recording_ids: set[int] = field(default_factory=set)
    found: Found = field(default_factory=dict)

    def look_through(self, rows: Sequence[Any], usual_pace: float | None) -> None:
        """The rows are those of one language in one collection, with their translations."""
        lines = [written(row, row.words__translation) for row in rows]
        self.found |= find_repeats(lines, usual_pace, self.settings.repeats)
        self.recording_ids.update(line.recording for line in lines)

    def store(self) -> set[int]:
        """Returns the recordings whose findings, or the points for them, have changed."""
        changed = store_findings(self.recording_ids, [check.name for check in REPEATS], self.found)
        reweighed = Finding.objects.filter(
            recording__in=self.recording_ids, name__in=self.settings.checks.points
        )
        return changed.union(reweighed.values_list("recording", flat=True).distinct())


def lines_at(places: Iterable[Sequence[int]], segment: Segment) -> list[Segment]:
    """Those that whoever may see the segment may be shown beside it, as things stand now."""
    there = Q(pk__in=[])
    for recording_id, start_ms, end_ms in places:
        there |= Q(recording=recording_id, start_ms=start_ms, end_ms=end_ms)

    lines = Segment.objects.filter(there, fault="", words__isnull=False).exclude(pk=segment.pk)
    near = Recording.objects.filter(
        pk__in=lines.values("recording"),
        session__collection=segment.recording.session.collection_id,
        exclusion="",
    )
    shown = with_bar(near).filter(~Q(bar__in=_UNSHOWN) | Q(pk=segment.recording_id))
    lines = lines.filter(recording__in=shown.values("pk")).order_by("recording", "start_ms")
    return list(lines.select_related("words", "recording__file").defer("recording__file__facts"))


def erase(extent: Extent, blanked: Sequence[int]) -> None:
    """To say that a line that stays was also said in a removed stretch is to quote that stretch."""
    keys = {recording.pk: recording.key for recording in extent.recordings}
    near = Finding.objects.filter(
        name__in=[check.name for check in checks],
        recording__session__collection__in={one.session.collection_id for one in extent.recordings},
    )

    changed, groundless = [], {}
    for finding in near.iterator():
        evidence = finding.evidence
        places = evidence.get("places", [])
        kept = [one for one in places if not extent.overlaps(keys.get(one[0], ""), Span(*one[1:]))]
        if places and not kept:
            groundless[finding.pk] = finding.recording_id
        elif kept != places:
            evidence["places"] = kept
            if "others" in evidence:
                evidence["others"] -= len(places) - len(kept)
            changed.append(finding)

    # The next build looks at these collections' text again.
    overwrite(changed, ["evidence"])
    for some in by_ids(Finding.objects.all(), groundless):
        some.delete()
    refresh(set(groundless.values()))
