"""Each word of a segment with its times, for the ELAN download and for releases."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Max

from corpus.models import Build, Recording, WordTimes
from corpus.pipeline.release.words import HEADINGS, WORDS_FOLDER
from corpus.pipeline.spans import Span
from corpus.pipeline.spreadsheets import as_text
from corpus.releasing.side_tables import Cells, SideTable


class Word(NamedTuple):
    text: str
    letters: slice  # of the segment's text
    span: Span  # from the segment's start


def words_in(text: str, places: Sequence[Sequence[int]] | None) -> Iterator[Word]:
    for first, last, start, end in places or ():
        yield Word(text[first:last], slice(first, last), Span(start, end))


def _rows(recording: Recording, clip: Any) -> Iterator[Cells]:
    for text, letters, span in words_in(clip.words__text, clip.word_times__places):
        yield as_text(text), span.start / 1000, span.end / 1000, letters.start, letters.stop


def _versions(build: Build) -> dict[int, object]:
    """A row is never changed: a new one takes its place."""
    stored = WordTimes.objects.filter(segment__recording__archive=build.archive_id)
    sums = stored.values_list("segment__recording").annotate(Count("pk"), Max("pk"), Max("inputs"))
    return {recording_id: state for recording_id, *state in sums}


WORDS = SideTable(
    folder=WORDS_FOLDER,
    headings=HEADINGS,
    columns=("words__text", "word_times__places"),
    rows=_rows,
    versions=_versions,
)
