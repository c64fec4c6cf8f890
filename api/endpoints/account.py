"""Who the caller is. Only a page or a command makes a token, so that none outlives its maker."""

from datetime import datetime

from django.shortcuts import get_object_or_404
from msgspec import Struct
from rest_framework.request import Request

from api import tokens
from api.bodies import fetched
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus.gates import Role, sees_everything
from review import permissions
from review.links import link_to

routes = Routes("Account")


class Welcome(Struct):
    docs: str
    schema: str


class Me(Struct):
    """`roles` is by collection id. An admin of everything needs none."""

    name: str
    is_admin: bool
    roles: dict[str, str]


class Token(Struct):
    id: int
    name: str
    is_read_only: bool
    made_at: datetime
    expires_at: datetime | None
    used_at: datetime | None


@routes("GET /", is_public=True)
def get_welcome(request: Request) -> Welcome:
    """Where the docs and the schema are."""
    return Welcome(link_to(request, "api-docs"), link_to(request, "api-schema"))


@routes("GET /me/")
def get_me(request: Request) -> Me:
    """The caller, and their roles."""
    user = permissions.author(request.user)
    held = user.grants.values_list("collection", "role")
    roles = {str(collection): Role(role).name.lower() for collection, role in held}
    return Me(str(user), sees_everything(user), roles)


@routes("GET /tokens/", PageForm)
def list_tokens(request: Request) -> Page[Token]:
    """The caller's tokens."""
    own = tokens.tokens_of(permissions.author(request.user))
    return by_id(request, own, lambda rows: fetched(rows, Token))


@routes("DELETE /tokens/<id:pk>/")
def revoke_token(request: Request, pk: int) -> None:
    """Revoke one of the caller's tokens."""
    get_object_or_404(tokens.tokens_of(permissions.author(request.user)), pk=pk).delete()
