"""A segment with all that a list shows of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from django.db.models import F, FloatField, QuerySet, Value
from msgspec import Meta

from corpus.models import Segment, Total
from corpus.pipeline.spans import Span
from corpus.rows import by_ids
from corpus.search.query import COLUMNS

_Number = Annotated[int, Meta(ge=-1, le=2**53)]
Position = tuple[_Number, _Number, _Number]  # in corpus order: a recording, a time, a segment


@dataclass(frozen=True, slots=True)
class Line:
    """Its fields from `recording` on are those of COLUMNS."""

    id: int | None  # None in a release, which a segment does not outlive
    recording_id: int
    speaker_id: int | None
    start_ms: int
    end_ms: int
    channel: int | None

    recording: str
    collection: str
    session: str
    language: str
    domain: str
    split: str
    subset: str
    speaker: str
    start: float
    duration: float
    snr: float | None
    c50: float | None
    rate: float | None
    state: str
    checked: bool
    overlap: bool
    text: str
    translation: str

    @property
    def span(self) -> Span:
        return Span(self.start_ms, self.end_ms)


class Candidate(NamedTuple):
    """A segment that passes the filters, before its text is matched."""

    position: Position
    line: Line | int  # or its id, until it is known to be wanted
    value: str | float | None = None  # of the field that is sorted by
    text: str = ""
    translation: str = ""


def with_seconds(segments: QuerySet[Segment]) -> QuerySet[Segment]:
    second = Value(1000.0, FloatField())
    return segments.annotate(
        start=F("start_ms") / second, duration=(F("end_ms") - F("start_ms")) / second
    )


def lines_of(wanted: Sequence[Line | int]) -> list[Line]:
    """A segment that a build has just replaced is left out."""
    own = ("pk", "recording_id", "speaker_id", "start_ms", "end_ms", "channel")
    found = {}
    for some in by_ids(
        with_seconds(Segment.objects.all()), [one for one in wanted if isinstance(one, int)]
    ):
        rows = list(some.values_list(*own, *COLUMNS.values()))
        totals = Total.objects.filter(recording__in={row[1] for row in rows})
        columns = (
            "recording",
            "subset",
            "reason",
            "tally__outcome",
            "tally__language",
            "tally__split",
        )
        tallied = {row[:3]: row[3:] for row in totals.values_list(*columns)}

        for row in rows:
            fields = dict(zip(COLUMNS, row[len(own) :], strict=True))
            if place := tallied.get((row[1], fields["subset"], fields["state"])):
                fields["state"], fields["language"], fields["split"] = place
                fields["text"], fields["translation"] = (
                    fields["text"] or "",
                    fields["translation"] or "",
                )
                found[row[0]] = Line(*row[: len(own)], **fields)

    lines = (found.get(one) if isinstance(one, int) else one for one in wanted)
    return [line for line in lines if line]
