"""The lines that people have corrected or transcribed here, which no ELAN file holds yet."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from corpus.models import Decision, Recording, Segment
from corpus.pipeline.reasons import Reason
from corpus.pipeline.subsets import LABELLED
from corpus.search.recordings import visible_recordings
from corpus.statistics.scope import Asker


@dataclass(frozen=True)
class Unwritten:
    recording_id: int
    recording: str
    transcript_id: int | None  # none for lines that were transcribed here
    transcript: str | None
    lines: int


def recordings_with_lines(user: Asker) -> QuerySet[Recording]:
    # From the decisions, which are few, so that the segment table is not scanned.
    edits = Decision.standing(kind=Decision.Kind.SEGMENT).values("pk")
    made = _made_here().filter(edit__in=edits)
    return visible_recordings(user).filter(pk__in=made.values("recording"))


def lines_in(recordings: QuerySet[Recording] | list[Recording]) -> list[Unwritten]:
    """One row for each of a few recordings' transcripts."""
    columns = (
        "recording_id",
        "recording__file__path",
        "tier__annotation_file",
        "tier__annotation_file__file__path",
    )
    made = _made_here().filter(recording__in=recordings, edit__isnull=False)
    rows = made.values_list(*columns).annotate(lines=Count("pk")).order_by(*columns)
    return [Unwritten(*row) for row in rows]


def _made_here() -> QuerySet[Segment]:
    """A file that has lost a stretch to a removal is no longer handed out."""
    can_leave = Q(tier=None) | Q(tier__annotation_file__file__removed=[])
    return Segment.objects.filter(can_leave, subset=LABELLED).exclude(fault=Reason.REPLACED)
