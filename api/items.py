"""Opening and answering an item, as all the queues do."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Generic, TypeVar

from django import forms
from django.http import Http404
from msgspec import Meta, Struct
from rest_framework.request import Request

from api.bodies import NO_NUL, Body, Text
from api.shapes import Outcome
from corpus.gates import Role, has_role, visible_to
from corpus.search.query import YES
from corpus.statistics.scope import choice_field, cleaned
from review import desk, evidence, permissions
from review.models import Comment
from review.queues import SEGMENTS, Queue

Evidence = TypeVar("Evidence")

Slug = Annotated[str, Meta(pattern=r"^[0-9-]+$", description="What follows the / in an `item`.")]


class AuditForm(forms.Form):
    audit = choice_field("Hide the machine's verdict and the history, if it is in an audit.", YES)


class Entry(Struct):
    """A decision, or a question. A second reviewer does not get the first one's opinion."""

    author: str
    made_at: datetime
    text: str
    is_question: bool
    is_opinion: bool = False
    is_undone: bool = False


class Item(Struct, Generic[Evidence]):
    """Send `seen` back with the answer."""

    item: str
    seen: str
    collection_id: int
    can_review: bool
    is_for_audit: bool
    history: list[Entry]
    evidence: Evidence


class Answer(Body, kw_only=True):
    seen: Annotated[Text, Meta(description="From the item. If it has changed since, `stale`.")]
    key: Annotated[
        str,
        Meta(
            pattern=NO_NUL, max_length=32, description="An answer sent again with it counts once."
        ),
    ] = ""
    is_for_audit: bool = False


def found(request: Request, queue: Queue, slug: str) -> Any:
    if not (row := queue.find(visible_to(request.user), slug)):
        raise Http404
    return row


def to_decide(request: Request, queue: Queue, slug: str) -> Any:
    row = found(request, queue, slug)
    permissions.require(request.user, queue.collection_of(row), Role.REVIEWER)
    return row


def opened(
    request: Request, queue: Queue, slug: str, shown: Callable[[Any, bool], Evidence]
) -> Item[Evidence]:
    """`shown` takes the row, and whether it is for an audit. Unlike the page, it claims nothing."""
    user, row = permissions.author(request.user), found(request, queue, slug)
    item, collection = queue.item(row), queue.collection_of(row)
    is_blind = bool(cleaned(AuditForm(request.query_params))["audit"] and desk.audited(item))
    return Item(
        item=item,
        seen=desk.seen(queue, row),
        collection_id=collection.pk,
        can_review=has_role(user, collection, Role.REVIEWER),
        is_for_audit=is_blind,
        history=[] if is_blind else [_entry(one) for one in desk.history(queue, row, user)],
        evidence=shown(row, is_blind),
    )


def answered(
    request: Request, queue: Queue, slug: str, body: Answer, read: Callable[[Any], desk.Answer]
) -> Outcome:
    user = permissions.author(request.user)
    if desk.is_saved(body.key, user):
        return Outcome("Saved.")

    try:
        row = to_decide(request, queue, slug)
    except Http404:
        # A segment's address has its times, so a colleague's edit can leave it with none.
        if queue is SEGMENTS and (now := evidence.in_place_of(slug, visible_to(user))):
            there = ", ".join(map(SEGMENTS.item, now))
            raise desk.Stale(f"It has been edited. In its place: {there}.") from None
        raise

    sent = desk.Sent(body.seen, body.key, body.is_for_audit)
    return Outcome(desk.submit(queue, row, read(row), sent, user))


def _entry(one: Any) -> Entry:
    if isinstance(one, Comment):
        return Entry(str(one.author), one.made_at, one.text, is_question=True)
    is_undone = one.undone_at is not None
    return Entry(str(one.author), one.made_at, one.summary, False, one.is_opinion, is_undone)
