"""Source quality: the collections and recordings that the checks flag most, and their segments."""

from msgspec import Struct
from rest_framework.request import Request

from api.bodies import shaped
from api.paging import Page, PageForm, by_position, by_slice
from api.routing import Routes
from corpus.flags import listing, ranking
from corpus.flags.focus import Focus, FocusForm
from corpus.statistics.scope import cleaned
from experiments.not_running import NotRunning, checks_not_running
from review.queues import SEGMENTS

routes = Routes("Source quality")


class FlaggedSegment(Struct):
    """`item` leads to its evidence in the segment queue."""

    item: str
    recording_id: int
    recording: str
    start_ms: int
    end_ms: int
    split: str
    state: str
    text: str
    checks: list[str]


@routes("GET /source-quality/collections/", FocusForm, PageForm)
def list_flagged_collections(request: Request) -> Page[ranking.FlaggedCollection]:
    """Collections with flagged segments, the worst first."""
    rows = ranking.collections(request.user, Focus.parse(request.query_params))
    return by_position(request, rows, lambda row: row)


@routes("GET /source-quality/recordings/", FocusForm, PageForm)
def list_flagged_recordings(request: Request) -> Page[ranking.FlaggedRecording]:
    """Recordings with flagged segments, the worst first."""
    focus = Focus.parse(request.query_params)
    return by_slice(request, lambda places: ranking.recordings(request.user, focus, places))


@routes("GET /source-quality/checks/", FocusForm, PageForm)
def list_flagging_checks(request: Request) -> Page[ranking.FlaggingCheck]:
    """How many segments each check flags."""
    rows = ranking.checks(request.user, Focus.parse(request.query_params))
    return by_position(request, rows, lambda row: row)


@routes("GET /source-quality/segments/", FocusForm, listing.WaitingForm, PageForm)
def list_flagged_segments(request: Request) -> Page[FlaggedSegment]:
    """Flagged segments, those of the worst recording first."""
    focus = Focus.parse(request.query_params)
    only_waiting = bool(cleaned(listing.WaitingForm(request.query_params))["waiting"])

    def found(places: slice) -> list[FlaggedSegment]:
        return [
            shaped(line, FlaggedSegment, item=SEGMENTS.item(line), checks=checks)
            for line, checks in listing.flagged_lines(request.user, focus, only_waiting, places)
        ]

    return by_slice(request, found)


@routes("GET /source-quality/not-running/", PageForm)
def list_checks_not_running(request: Request) -> Page[NotRunning]:
    """The checks that need a model and are not running, with how to add them."""
    return by_position(request, checks_not_running(request.user), lambda row: row)
