"""A system's lines beside the transcriber's, each with its place in the archive."""

from collections.abc import Sequence
from dataclasses import dataclass

from django import forms
from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from corpus.gates import visible_to
from corpus.models import Recording, Segment, User
from corpus.pipeline.scoring.errors import Change, changes
from corpus.pipeline.spans import Span
from experiments.runs.clips import span_of
from experiments.runs.models import Evaluation, Line
from experiments.runs.selectors import lines_for, runs_for

_AT_ONCE = 100  # SQLite limits how deep a condition may be


class LineForm(forms.Form):
    language = forms.CharField(required=False, help_text="A language's code.")
    domain = forms.CharField(required=False, help_text="A domain's name.")
    source = forms.CharField(required=False, strip=False, help_text="As the scores name it.")


@dataclass(frozen=True)
class Mistake:
    line: Line
    recording_id: int | None  # none in an outside set, or in a release from elsewhere
    segment: Segment | None  # none either if its times have been changed since

    @property
    def span(self) -> Span:
        return span_of(self.line.clip_id)

    @property
    def cer(self) -> float:
        return self.line.char_errors / self.line.chars

    @property
    def changes(self) -> list[Change]:
        return changes(self.line.reference, self.line.hypothesis)


def worst_first(
    user: User | AnonymousUser, evaluation: Evaluation, asked: dict[str, str]
) -> QuerySet[Line]:
    """`asked` has the values of a `LineForm`."""
    filters = {name: value for name, value in asked.items() if value}
    return lines_for(user, evaluation).filter(**filters).order_by("-char_errors", "pk")


def placed(user: User | AnonymousUser, lines: Sequence[Line]) -> list[Mistake]:
    return [
        mistake
        for start in range(0, len(lines), _AT_ONCE)
        for mistake in _placed(user, lines[start : start + _AT_ONCE])
    ]


def on_segment(user: User | AnonymousUser, segment: Segment, line_id: int) -> Mistake | None:
    """None unless the line is that segment's, and of a run that the user may see."""
    lines = Line.objects.filter(evaluation__run__in=runs_for(user)).select_related(
        "evaluation__run"
    )
    line = lines.filter(pk=line_id, recording_key=segment.recording.key).first()
    if line and span_of(line.clip_id) == segment.span:
        return Mistake(line, segment.recording_id, segment)
    return None


def _placed(user: User | AnonymousUser, lines: Sequence[Line]) -> list[Mistake]:
    visible = Recording.objects.filter(session__collection__in=visible_to(user))
    known = visible.filter(key__in={line.recording_key for line in lines})
    ids = dict(known.order_by("file__is_present", "pk").values_list("key", "pk"))
    places = {
        line.pk: (ids[line.recording_key], span_of(line.clip_id))
        for line in lines
        if line.recording_key in ids
    }

    wanted = Q(pk__in=[])
    for recording_id, (start, end) in places.values():
        wanted |= Q(recording=recording_id, start_ms=start, end_ms=end)
    segments = {(one.recording_id, one.span): one for one in Segment.objects.filter(wanted)}
    return [
        Mistake(line, ids.get(line.recording_key), segments.get(places[line.pk]))
        if line.pk in places
        else Mistake(line, None, None)
        for line in lines
    ]
