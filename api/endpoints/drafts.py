"""Machine drafts of a language's untranscribed speech."""

from typing import Annotated

from django.db.models import QuerySet
from django.http import FileResponse
from msgspec import Meta, Struct
from rest_framework.request import Request

from api import evidence
from api.bodies import Body, Id, Milliseconds, Text
from api.endpoints.review_queues import Handed
from api.endpoints.sound import EAF, download
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus import models
from corpus.builds import Step
from corpus.gates import visible_to
from experiments.drafts import elan, ordering, progress, selectors
from experiments.drafts.obstacles import obstacles_to, stock_of
from review import handing_out, permissions
from review.queues import SEGMENTS

routes = Routes("Drafts")

Changes = Annotated[
    dict[Text, Text | bool | int | float | None], Meta(description="Training settings, by name.")
]


class Wishes(Body):
    model: Annotated[Text, Meta(description="By default, one that suits the machine.")] = ""
    changes: Changes = {}
    run_id: Annotated[Id | None, Meta(description="Only draft, with this run's model.")] = None


class Drafting(Struct):
    """`state` is the latest order's, or empty. `ms_left` is for the step that is under way."""

    obstacles: list[str]
    text_ms: int
    speech_ms: int
    state: str = ""
    message: str = ""
    run_id: int | None = None
    phase: str = ""
    steps: list[Step] = []
    ms_left: int | None = None


class DraftedRecording(Struct):
    recording_id: int
    path: str
    waiting: int
    corrected: int


class WantedDraft(Body):
    but: Annotated[list[Text], Meta(max_length=100, description="Items to pass over.")] = []
    afresh: Annotated[bool, Meta(description="Forget what the caller has skipped.")] = False
    recording_id: Annotated[Id | None, Meta(description="Where to go on from.")] = None
    from_ms: Milliseconds = 0


@routes("GET /languages/<slug:code>/drafting/")
def get_drafting(request: Request, code: str) -> Drafting:
    """What stands in the way of drafting a language, and how the latest order is going."""
    return _drafting(request, permissions.language(request.user, code))


@routes("POST /languages/<slug:code>/drafting/", status=202)
def start_drafting(request: Request, code: str, body: Wishes) -> Drafting:
    """Bring the release up to date, train unless a model is current, and draft.

    For admins. With `run_id`, also for the stewards of all that the run learnt from.
    """
    language, user = permissions.language(request.user, code), permissions.author(request.user)
    ordering.order_drafts(user, language, body.run_id, body.model, body.changes)
    return _drafting(request, language)


@routes("POST /languages/<slug:code>/drafting/stop/")
def stop_drafting(request: Request, code: str) -> Drafting:
    """Stop it, with the training that it started. For admins, and whoever asked for it."""
    language = permissions.language(request.user, code)
    ordering.stop_for(permissions.author(request.user), language)
    return _drafting(request, language)


@routes("GET /languages/<slug:code>/drafts/", PageForm)
def list_drafted_recordings(request: Request, code: str) -> Page[DraftedRecording]:
    """A language's recordings that have drafts."""

    def shown(rows: QuerySet[models.Recording]) -> list[DraftedRecording]:
        recordings = list(rows.select_related("file").only("file__path"))
        counts = selectors.counts_in(recordings)
        return [DraftedRecording(one.pk, one.file.path, *counts[one.pk]) for one in recordings]

    drafted = selectors.drafted_recordings(
        permissions.language(request.user, code), visible_to(request.user)
    )
    return by_id(request, drafted, shown)


@routes("POST /languages/<slug:code>/drafts/next/")
def claim_next_draft(request: Request, code: str, body: WantedDraft) -> Handed:
    """Be handed the next drafted segment, to answer as any segment is. For reviewers."""
    language, user = permissions.language(request.user, code), permissions.author(request.user)
    if body.afresh:
        handing_out.forget_skips(SEGMENTS, user)
    after = (body.recording_id or 0, body.from_ms)
    return Handed(selectors.next_draft(user, language, body.but, after))


@routes("GET /recordings/<id:pk>/drafts/", PageForm)
def list_drafts(request: Request, pk: int) -> Page[evidence.Utterance]:
    """A recording's untranscribed segments that have a machine's draft."""

    def shown(rows: QuerySet[models.Segment]) -> list[evidence.Utterance]:
        segments = list(rows.select_related("speaker", "words"))
        drafts = selectors.drafts_of(segments)
        return [evidence.utterance(one, drafts) for one in segments]

    recording = permissions.recording(request.user, pk)
    return by_id(request, selectors.with_drafts(recording.segments.all()), shown)


@routes("GET /recordings/<id:pk>/drafts.eaf", media_type=EAF)
def get_drafts_file(request: Request, pk: int) -> FileResponse:
    """The drafts as an ELAN file, with what people have transcribed on tiers apart."""
    return download(elan.drafts_file(permissions.recording(request.user, pk)))


def _drafting(request: Request, language: models.Language) -> Drafting:
    stock, latest = stock_of(language, visible_to(request.user)), progress.latest_drafting(language)
    found = Drafting(obstacles_to(stock), stock.text_ms, stock.speech)
    found.state = latest.build.state if latest else ""
    if not latest or not ordering.may_follow(permissions.author(request.user), latest):
        return found

    found.message, found.run_id = latest.build.message, latest.run_id
    if found.state == models.Build.State.RUNNING:
        standing = progress.standing_of(latest)
        found.phase, found.ms_left = standing.phase, standing.ms_left
        found.steps = standing.steps
    return found
