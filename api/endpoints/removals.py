"""Upholding and declining requests, and the receipts of removals."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct
from rest_framework.request import Request

from api.bodies import Body, Text, fetched, shaped
from api.holds import Hold, holds_in
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus import models
from corpus.pipeline.errors import Refusal
from corpus.removal import upholding
from corpus.removal.receipts import Receipt
from review import permissions
from review.requests import deciding, downloaders, inbox

routes = Routes("Removal requests")


class Going(Struct):
    """With no spans, all of it goes."""

    recording_id: int
    path: str
    spans: list[tuple[int, int]]


class RemovalPreview(Struct):
    previewed: str
    receipt: Receipt
    recordings: list[Going]


class Upholding(Body):
    previewed: Annotated[Text, Meta(description="From the preview, so that nothing goes unseen.")]


class Declining(Body):
    reason: Annotated[Text, Meta(description="The requester reads it.")]


class Removal(Struct):
    """Erasing goes on until `finished_at`."""

    id: int
    reason: str
    made_at: datetime
    finished_at: datetime | None


class Downloader(Struct):
    name: str
    email: str
    is_told: bool
    versions: set[int]


class RemovalDetail(Removal):
    """`notice` is what downloaders are sent."""

    receipt: Receipt
    holds: list[Hold]
    downloaders: list[Downloader]
    notice: str


class Told(Struct):
    emails: int


@routes("GET /requests/<id:pk>/preview/")
def preview_removal(request: Request, pk: int) -> RemovalPreview:
    """What upholding the caller's part of a request would erase. For its stewards."""
    found, user = permissions.removal_request(request.user, pk)
    if not (holds := list(inbox.own_holds(found, user))):
        raise Refusal("Nothing of yours is on hold for this request.")

    previewed, shown = deciding.scope_digest(holds), upholding.preview(holds, user)
    going = [Going(one.pk, one.file.path, list(spans)) for one, spans in shown.recordings]
    return RemovalPreview(previewed, shown.receipt, going)


@routes("POST /requests/<id:pk>/uphold/", status=202)
def uphold_request(request: Request, pk: int, body: Upholding) -> RemovalDetail:
    """Erase the caller's part of a request's scope, for good. For its stewards."""
    return _detail(
        request, deciding.uphold(*permissions.removal_request(request.user, pk), body.previewed)
    )


@routes("POST /requests/<id:pk>/decline/")
def decline_request(request: Request, pk: int, body: Declining) -> None:
    """Decline the caller's part of a request, and lift its holds. For its stewards."""
    deciding.decline(*permissions.removal_request(request.user, pk), body.reason)


@routes("GET /removals/", PageForm)
def list_removals(request: Request) -> Page[Removal]:
    """The removals in which all that went was the caller's. For stewards."""
    own = inbox.listed_removals(permissions.steward(request.user))
    return by_id(request, own, lambda rows: fetched(rows, Removal))


@routes("GET /removals/<id:pk>/")
def get_removal(request: Request, pk: int) -> RemovalDetail:
    """A removal's receipt, and who had downloaded the material. For its stewards."""
    return _detail(request, permissions.removal(request.user, pk))


@routes("POST /removals/<id:pk>/tell/")
def tell_downloaders(request: Request, pk: int) -> Told:
    """E-mail the downloaders who have not been told. For its stewards."""
    return Told(downloaders.tell(permissions.removal(request.user, pk)))


def _detail(request: Request, removal: models.Removal) -> RemovalDetail:
    return shaped(
        removal,
        RemovalDetail,
        receipt=upholding.receipt_of(removal, permissions.steward(request.user)),
        holds=holds_in(removal.holds.all()),
        downloaders=downloaders.of(removal),
        notice=downloaders.notice(),
    )
