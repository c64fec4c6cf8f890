"""The queue of annotation files that are out of time with their recordings."""

from msgspec import Struct
from rest_framework.request import Request

from api.endpoints.review_items import Verdict
from api.evidence import Clip
from api.items import Item, Slug, answered, opened
from api.routing import Routes
from api.shapes import Outcome
from corpus.models import AnnotationFile
from review import timings
from review.queues import TIMINGS

routes = Routes("Review")


class MovedLine(Struct):
    """In the recording's time. A place that lies outside the recording is null."""

    text: str
    before: Clip | None
    after: Clip | None


class TimingEvidence(Struct):
    """The correction multiplies each time in the file by `rate`, and then adds `offset_ms`."""

    path: str
    state: str
    recording_id: int
    offset_ms: int
    rate: float
    mix_up: str
    is_retimed: bool
    lines_heard: int
    lines_fitting: int
    earlier_decisions: int
    has_removed_stretch: bool
    lines: list[MovedLine]


@routes("GET /review/timings/<slug:slug>/")
def get_timing_item(request: Request, slug: Slug) -> Item[TimingEvidence]:
    """An annotation file that seems offset or drifting, with lines before and after correction."""
    return opened(request, TIMINGS, slug, lambda row, _: _evidence(row))


@routes("POST /review/timings/<slug:slug>/answer/")
def answer_timing(request: Request, slug: Slug, body: Verdict) -> Outcome:
    """Accept or decline one correction for all of a file's times. For reviewers."""
    accept = body.verdict == "accept"
    return answered(request, TIMINGS, slug, body, lambda row: timings.on_timing(row, accept))


def _evidence(annotated: AnnotationFile) -> TimingEvidence:
    case = timings.of_timing(annotated)
    proposal, retiming = case.proposal, case.proposal.retiming
    return TimingEvidence(
        path=annotated.file.path,
        state=annotated.state,
        recording_id=case.recording.pk,
        offset_ms=retiming.offset_ms,
        rate=retiming.rate,
        mix_up=retiming.mix_up,
        is_retimed=annotated.is_retimed,
        lines_heard=proposal.lines_heard,
        lines_fitting=proposal.lines_fitting,
        earlier_decisions=case.earlier_decisions,
        has_removed_stretch=bool(case.recording.removed),
        lines=list(map(_line, timings.lines_of(annotated))),
    )


def _line(line: timings.Line) -> MovedLine:
    before, after = (Clip(*one, line.channel) if one else None for one in (line.before, line.after))
    return MovedLine(line.text, before, after)
