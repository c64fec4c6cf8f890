"""The stewards' side of removal requests, short of deciding them."""

from datetime import datetime
from typing import Annotated, Literal

from django import forms
from django.conf import settings
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct
from rest_framework.request import Request

from api import shapes
from api.bodies import Body, Id, Text, fetched, shaped
from api.holds import Hold, Material, holds_in
from api.paging import Page, PageForm, by_id, by_position
from api.routing import Routes
from corpus.models import Collection
from corpus.pipeline.text import nfc
from corpus.search.query import YES
from corpus.statistics.scope import choice_field, cleaned, text_field
from review import permissions
from review.links import link_to
from review.requests import asking, finding, handling, inbox, mail

routes = Routes("Removal requests")


class InboxForm(forms.Form):
    settled = choice_field("List those that no longer wait for the caller.", YES)


class ScopeSearchForm(forms.Form):
    q = text_field("Words of a name, or clip ids.")


class RemovalRequest(Struct):
    """`named` has what they typed, by field. With `has_news`, they wrote last."""

    id: int
    state: str
    description: str
    named: dict[str, str]
    contact: str
    language: str
    has_news: bool
    is_deferred: bool
    made_at: datetime
    decided_at: datetime | None


class Message(Struct):
    """The requester's own have no author."""

    author: str | None
    kind: str
    text: str
    made_at: datetime


class RemovalRequestDetail(RemovalRequest):
    """`holds` and `collection_ids` are the caller's. `elsewhere` counts other collections."""

    messages: list[Message]
    holds: list[Hold]
    collection_ids: list[int]
    elsewhere: int
    may_decide: bool


class Aloud(Body):
    description: Text
    contact: Annotated[Text, Meta(max_length=2000)] = ""
    language: Annotated[
        Literal[tuple(dict(settings.LANGUAGES))],  # type: ignore[valid-type]
        Meta(description="Of the requester's page."),
    ] = settings.LANGUAGE_CODE


class Entered(shapes.Link):
    id: int


class Offered(Struct):
    """A clip's id gives times as well."""

    kind: str
    label: str
    collection_id: int
    scope: str
    span: tuple[int, int] | None


class Reply(Body):
    text: Text


class Referring(Body):
    collection_id: Id


class Address(Body):
    email: Text


@routes("GET /requests/", InboxForm, PageForm)
def list_requests(request: Request) -> Page[RemovalRequest]:
    """The removal requests that wait for the caller. For stewards."""
    user = permissions.steward(request.user)
    shown = inbox.listed_for(user, bool(cleaned(InboxForm(request.query_params))["settled"]))
    return by_id(request, shown, lambda rows: fetched(rows, RemovalRequest))


@routes("POST /requests/", status=201)
def enter_request(request: Request, body: Aloud) -> Entered:
    """Enter a request that was made aloud, and get the link for whoever made it. For stewards."""
    user = permissions.steward(request.user)
    description = handling.checked(nfc(body.description), "Say what should be removed.")
    asked = asking.Asked(body.language, description, contact=body.contact.strip())
    entered, token = handling.enter(asked, user)
    return Entered(link_to(request, "follow", token), entered.pk)


@routes("PUT /requests/email/")
def set_email(request: Request, body: Address) -> None:
    """Say where word of new requests goes. An empty address stops it. For stewards."""
    mail.set_address(permissions.steward(request.user), body.email.strip())


@routes("GET /requests/<id:pk>/")
def get_request(request: Request, pk: int) -> RemovalRequestDetail:
    """A request, with its messages and its scope. For its stewards."""
    found, user = permissions.removal_request(request.user, pk)
    return shaped(
        found,
        RemovalRequestDetail,
        messages=fetched(found.messages.order_by("pk"), Message, author="author__username"),
        holds=holds_in(inbox.visible_holds(found, user)),
        collection_ids=[one.collection_id for one in inbox.own_referrals(found, user)],
        elsewhere=inbox.count_elsewhere(found, user),
        may_decide=inbox.may_decide(found, user),
    )


@routes("POST /requests/<id:pk>/replies/")
def reply_to_request(request: Request, pk: int, body: Reply) -> None:
    """Write on the requester's page. For its stewards."""
    handling.answer(*permissions.removal_request(request.user, pk), body.text)


@routes("POST /requests/<id:pk>/read/")
def mark_request_read(request: Request, pk: int) -> None:
    """Say that the requester's last message needs no reply. For its stewards."""
    handling.mark_read(permissions.removal_request(request.user, pk)[0])


@routes("POST /requests/<id:pk>/link/")
def replace_request_link(request: Request, pk: int) -> shapes.Link:
    """Give the requester a new link. The old one stops working. For its stewards."""
    token = handling.replace_link(permissions.removal_request(request.user, pk)[0])
    return shapes.Link(link_to(request, "follow", token))


@routes("POST /requests/<id:pk>/send-on/")
def route_request(request: Request, pk: int, body: Referring) -> None:
    """Let a collection's stewards see a request. For admins."""
    permissions.admin(request.user)
    found, user = permissions.removal_request(request.user, pk)
    handling.route(found, get_object_or_404(Collection, pk=body.collection_id), user)


@routes("POST /requests/<id:pk>/hand-back/")
def hand_back_request(request: Request, pk: int, body: Referring) -> None:
    """Say that it is not about one of the caller's collections. For its stewards."""
    found, user = permissions.removal_request(request.user, pk)
    collection = get_object_or_404(inbox.stewarded(user), pk=body.collection_id)
    handling.hand_back(found, collection, user)


@routes("GET /scopes/", ScopeSearchForm, PageForm)
def list_scopes(request: Request) -> Page[Offered]:
    """The speakers, recordings, sessions, languages and collections of a name. For stewards."""
    own = inbox.stewarded(permissions.steward(request.user))
    candidates = finding.candidates(own, cleaned(ScopeSearchForm(request.query_params))["q"])

    def shown(one: finding.Candidate) -> Offered:
        scope = one.scope
        return Offered(one.kind, scope.label, scope.collection, scope.signed(), one.span)

    return by_position(request, candidates, shown)


@routes("POST /requests/<id:pk>/holds/")
def widen_request(request: Request, pk: int, body: Material) -> None:
    """Add to a request's scope, which puts that on hold. For its stewards."""
    found, user = permissions.removal_request(request.user, pk)
    handling.widen(found, body.as_hold(), user)


@routes("POST /requests/<id:pk>/holds/<id:hold_id>/confirm/")
def confirm_hold(request: Request, pk: int, hold_id: int) -> None:
    """Confirm a hold that the requester proposed. For its stewards."""
    found, user = permissions.removal_request(request.user, pk)
    handling.confirm(found, hold_id, user)


@routes("DELETE /requests/<id:pk>/holds/<id:hold_id>/")
def narrow_request(request: Request, pk: int, hold_id: int) -> None:
    """Take something out of a request's scope, and lift its hold. For its stewards."""
    found, user = permissions.removal_request(request.user, pk)
    handling.narrow(found, hold_id, user)
