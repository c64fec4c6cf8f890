"""Segments, which with a search are a concordance."""

from typing import Annotated

from msgspec import Meta, Struct
from rest_framework.request import Request

from api.bodies import Body, Id, shaped
from api.paging import CURSOR_HELP, DEFAULT_LIMIT, LimitForm, address_at
from api.routing import Routes
from corpus.pipeline.errors import Refusal
from corpus.search import finding
from corpus.search.lines import Line
from corpus.search.query import Query, QueryForm
from corpus.statistics.scope import BadFilter, ScopeForm, cleaned, text_field
from review import permissions, sending
from review.queues import SEGMENTS

routes = Routes("Segments")


class PlaceForm(LimitForm):
    cursor = text_field(CURSOR_HELP)


class Match(Struct):
    before: str
    text: str
    after: str
    field: str


class Segment(Struct):
    """A build may give it another `id`. `item` lasts. A release's segments have neither."""

    id: int | None
    item: str | None
    recording_id: int
    recording: str
    collection: str
    session: str
    language: str
    domain: str
    split: str
    subset: str
    speaker_id: int | None
    speaker: str
    start_ms: int
    end_ms: int
    channel: int | None
    snr: float | None
    c50: float | None
    rate: float | None
    state: str
    checked: bool
    overlap: bool
    text: str
    translation: str
    match: Match | None


class Segments(Struct):
    """If time ran out before the page was full, `message` says so, and `next` goes on."""

    results: list[Segment]
    next: str | None
    message: str


class Chosen(Body):
    segment_ids: Annotated[list[Id], Meta(min_length=1, max_length=sending.MAX_SENT)]


class Sent(Struct):
    """The others were there already, are left out anyway, or are not the caller's to review."""

    sent: int


@routes("GET /segments/", ScopeForm, QueryForm, PlaceForm)
def list_segments(request: Request) -> Segments:
    """List or search segments."""
    query = Query.parse(request.query_params)
    _check_pattern(query)

    place = cleaned(PlaceForm(request.query_params))
    found = finding.find(request.user, query, place["cursor"], place["limit"] or DEFAULT_LIMIT)
    results = [_segment(line, query) for line in found.lines]
    return Segments(results, address_at(request, found.cursor), found.message)


@routes("POST /segments/send-to-review/")
def send_to_review(request: Request, body: Chosen) -> Sent:
    """Keep segments out of releases until someone has decided on them. For reviewers."""
    return Sent(sending.send_to_review(permissions.author(request.user), set(body.segment_ids)))


def _segment(line: Line, query: Query) -> Segment:
    match = query.match_in(line.text, line.translation)
    item = SEGMENTS.item(line) if line.id else None
    return shaped(line, Segment, item=item, match=match and Match(*match))


def _check_pattern(query: Query) -> None:
    try:
        query.pattern  # noqa: B018
    except Refusal as refusal:
        raise BadFilter(f"q: {refusal}") from refusal
