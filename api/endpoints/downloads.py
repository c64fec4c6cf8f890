"""Accepting a release's terms, and links for those with no account."""

from datetime import datetime
from typing import Annotated, Literal

from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct
from rest_framework.request import Request

from api import shapes
from api.bodies import Body, Text, fetched
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus.models import Release
from corpus.pipeline.release.formats import FORMATS
from corpus.releasing import downloads
from review import permissions
from review.links import link_to

routes = Routes("Releases")


class Accepting(Body):
    terms: Literal["accepted"]
    name: Annotated[Text, Meta(description="By default, the account's.")] = ""
    email: Annotated[
        Text, Meta(description="To be told of removals. By default, the account's.")
    ] = ""


class Ticket(Struct):
    """By format, a tar file's address. It resumes, and needs no token. It works for 30 days."""

    addresses: dict[str, str]


class Acceptance(Struct):
    name: str
    email: str
    accepted_at: datetime


class DownloadLink(Struct):
    id: int
    label: str
    expires_at: datetime


class Linking(Body):
    label: Annotated[Text, Meta(description="Whom it is for.")]


@routes("POST /releases/<id:pk>/downloads/", status=201)
def accept_terms(request: Request, pk: int, body: Accepting) -> Ticket:
    """Accept a release's terms, and get the addresses to download it from."""
    user = permissions.author(request.user)
    release = permissions.release(user, pk)
    ticket = downloads.ticket_for(downloads.accept_terms(release, user, body.name, body.email))
    return Ticket({one: link_to(request, "download-whole", ticket, one) for one in FORMATS})


@routes("GET /releases/<id:pk>/downloads/", PageForm)
def list_acceptances(request: Request, pk: int) -> Page[Acceptance]:
    """Who has accepted a release's terms. For admins."""
    accepted = _for_admin(request, pk).downloads.all()
    return by_id(request, accepted, lambda rows: fetched(rows, Acceptance))


@routes("GET /releases/<id:pk>/links/", PageForm)
def list_download_links(request: Request, pk: int) -> Page[DownloadLink]:
    """The links to a release that still work. For admins."""
    links = downloads.live_links().filter(release=_for_admin(request, pk))
    return by_id(request, links, lambda rows: fetched(rows, DownloadLink))


@routes("POST /releases/<id:pk>/links/", status=201)
def make_download_link(request: Request, pk: int, body: Linking) -> shapes.Link:
    """Make a link with which someone who has no account can download a release. For admins."""
    user = permissions.author(request.user)
    token = downloads.make_link(_for_admin(request, pk), body.label, user)
    return shapes.Link(link_to(request, "download-link", token))


@routes("DELETE /releases/<id:pk>/links/<id:link_id>/")
def withdraw_download_link(request: Request, pk: int, link_id: int) -> None:
    """Withdraw a link. For admins."""
    get_object_or_404(_for_admin(request, pk).links, pk=link_id).delete()


def _for_admin(request: Request, pk: int) -> Release:
    permissions.admin(request.user)
    return get_object_or_404(Release.objects.defer("manifest"), pk=pk)
