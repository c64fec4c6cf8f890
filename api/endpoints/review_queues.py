"""Working through the queues, and what waits for a colleague."""

from datetime import datetime
from typing import Annotated, Any

from django.db.models import QuerySet
from msgspec import Meta, Struct
from rest_framework.request import Request

from api.bodies import Body, Id, Text, fetched, shaped
from api.items import Slug, to_decide
from api.paging import Page, PageForm, address_at, by_id, place_of
from api.routing import Routes
from corpus.gates import visible_to
from corpus.models import Segment
from corpus.segments.ranks import worst_first
from review import cases, desk, handing_out, oversight, permissions
from review.queues import QUEUES, SEGMENTS, queue_named

routes = Routes("Review")

QueueName = Annotated[str, Meta(extra_json_schema={"enum": [*QUEUES]})]


class Queues(Struct):
    waiting: dict[str, int]
    questions: int
    disagreements: int


class Waiting(Struct):
    """`/review/{item}/` opens it. `about` is a name, a segment's text or a file's state."""

    item: str
    collection_id: int
    path: str
    about: str | None


class Wanted(Body):
    but: Annotated[
        list[Text], Meta(max_length=100, description="Items that the caller is on already.")
    ] = []
    audit_id: Annotated[Id | None, Meta(description="Take it from this audit's sample.")] = None
    afresh: Annotated[bool, Meta(description="Forget what the caller has skipped.")] = False


class Handed(Struct):
    """Null if nothing waits for the caller."""

    item: str | None


class Asking(Body):
    comment: Text


class Undone(Struct):
    item: str
    summary: str


class Question(Struct):
    item: str
    collection_id: int
    author: str
    text: str
    made_at: datetime


class FirstOpinion(Struct):
    """What it was stays hidden until there is a second."""

    item: str
    collection_id: int
    author: str


class Disagreement(Struct):
    item: str
    collection_id: int
    first_author: str
    first_summary: str
    author: str
    summary: str


@routes("GET /queues/")
def get_queues(request: Request) -> Queues:
    """How much waits in each queue."""
    counts = oversight.waiting_counts(visible_to(request.user))
    return shaped(counts, Queues, waiting={name: counts[name] for name in QUEUES})


@routes("GET /queues/<slug:queue>/", PageForm)
def list_waiting(request: Request, queue: QueueName) -> Page[Waiting]:
    """What waits in a queue. Segments come with the worst aligned first."""
    found = queue_named(queue)

    def shown(rows: QuerySet[Any]) -> list[Waiting]:
        path, about = found.columns
        named = found.with_items(rows)
        return fetched(named, Waiting, collection_id=found.collection, path=path, about=about)

    waiting = cases.listed(found, visible_to(request.user))
    if found is not SEGMENTS:
        return by_id(request, waiting.distinct(), shown)

    ids, cursor = worst_first(waiting, *place_of(request))
    own = Segment.objects.filter(pk__in=ids).order_by("fit_rank", "pk")
    return Page(shown(own), address_at(request, cursor))


@routes("POST /queues/<slug:queue>/next/")
def claim_next(request: Request, queue: QueueName, body: Wanted) -> Handed:
    """Be handed the next item, which nobody else then is for 15 minutes. For reviewers."""
    found, user = queue_named(queue), permissions.author(request.user)
    audit = permissions.audit(user, body.audit_id) if body.audit_id else None
    if body.afresh:
        handing_out.forget_skips(found, user)
    return Handed(handing_out.next_item(found, user, body.but, audit))


@routes("POST /review/<slug:queue>/<slug:slug>/skip/")
def skip_item(request: Request, queue: QueueName, slug: Slug) -> None:
    """Leave an item to others. For reviewers."""
    found = queue_named(queue)
    handing_out.skip(found.item(to_decide(request, found, slug)), permissions.author(request.user))


@routes("POST /review/<slug:queue>/<slug:slug>/ask/")
def ask_about_item(request: Request, queue: QueueName, slug: Slug, body: Asking) -> None:
    """Leave an item to a colleague, with a comment. For reviewers."""
    found, user = queue_named(queue), permissions.author(request.user)
    desk.ask(found, to_decide(request, found, slug), body.comment, user)


@routes("POST /review/undo/")
def undo(request: Request) -> Undone:
    """Take back the caller's last answer, whether it was given here or on a page."""
    action = desk.undo(permissions.author(request.user))
    return Undone(action.item, action.summary)


@routes("GET /questions/", PageForm)
def list_questions(request: Request) -> Page[Question]:
    """Comments on items that are still undecided."""
    asked = oversight.questions(visible_to(request.user))
    return by_id(request, asked, lambda rows: fetched(rows, Question, author="author__username"))


@routes("GET /first-opinions/", PageForm)
def list_first_opinions(request: Request) -> Page[FirstOpinion]:
    """Items under double review that wait for a second person."""
    firsts = oversight.first_opinions(visible_to(request.user))
    return by_id(
        request, firsts, lambda rows: fetched(rows, FirstOpinion, author="author__username")
    )


@routes("GET /disagreements/", PageForm)
def list_disagreements(request: Request) -> Page[Disagreement]:
    """Items on which two reviewers differ. A steward's answer settles one."""
    paths = {
        "first_author": "first__author__username",
        "first_summary": "first__summary",
        "author": "author__username",
    }
    seconds = oversight.disagreements(visible_to(request.user))
    return by_id(request, seconds, lambda rows: fetched(rows, Disagreement, **paths))
