"""What helps people with no account to find their material: listening links and catalogues."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct
from rest_framework.request import Request

from api.bodies import Body, Id, Text, shaped
from api.holds import Material
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus.gates import Role
from corpus.pipeline.errors import Refusal
from review import permissions
from review.links import link_to
from review.requests import listening, listings
from review.requests.models import PublicCatalogue

routes = Routes("Removal requests")


class ListeningLink(Struct):
    id: int
    link: str
    recording_id: int
    start_ms: int
    end_ms: int
    request_id: int | None
    expires_at: datetime


class Sharing(Material, kw_only=True):
    days: Annotated[int, Meta(ge=1, le=listening.MAX_DAYS)]
    request_id: Annotated[Id | None, Meta(description="Show it on this request's page.")] = None


class Catalogue(Body):
    """`extent` is what anyone may find. `local_names` has each language's, with `;` between."""

    extent: Literal[tuple(PublicCatalogue.Extent.values)]  # type: ignore[valid-type]
    local_names: dict[Text, Text]


@routes("GET /listening-links/", PageForm)
def list_listening_links(request: Request) -> Page[ListeningLink]:
    """The links with which someone who has no account can hear a recording. For stewards."""
    links = listening.links_for(permissions.steward(request.user))
    return by_id(request, links, lambda rows: [_link(request, one) for one in rows])


@routes("POST /listening-links/", status=201)
def make_listening_link(request: Request, body: Sharing) -> ListeningLink:
    """Make a link to a recording, or a stretch of it. For stewards."""
    user = permissions.steward(request.user)
    about = (
        permissions.removal_request(request.user, body.request_id)[0] if body.request_id else None
    )
    return _link(request, listening.make(body.as_hold(), body.days, user, about))


@routes("DELETE /listening-links/<id:pk>/")
def revoke_listening_link(request: Request, pk: int) -> None:
    """Revoke a link. For stewards."""
    user = permissions.steward(request.user)
    listening.revoke(get_object_or_404(listening.links_for(user), pk=pk).pk, user)


@routes("GET /collections/<id:pk>/catalogue/")
def get_catalogue(request: Request, pk: int) -> Catalogue:
    """What a collection's public catalogue shows. For stewards."""
    found = permissions.collection(request.user, pk, Role.STEWARD)
    return Catalogue(*listings.as_published(found, listings.languages_of(found)))


@routes("PUT /collections/<id:pk>/catalogue/")
def set_catalogue(request: Request, pk: int, body: Catalogue) -> None:
    """Choose what a collection's public catalogue shows. For stewards."""
    found = permissions.collection(request.user, pk, Role.STEWARD)
    if not (known := listings.languages_of(found)).keys() >= body.local_names.keys():
        raise Refusal(f"The collection's languages are: {', '.join(known) or 'none'}.")
    listings.publish(found, body.extent, body.local_names)


def _link(request: Request, link: Any) -> ListeningLink:
    address = link_to(request, "listen", listening.token_of(link))
    return shaped(link, ListeningLink, link=address)
