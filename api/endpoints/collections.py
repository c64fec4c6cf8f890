"""Collections, and their settings."""

from msgspec import Struct
from rest_framework.request import Request

from api import shapes
from api.bodies import Body, fetched, shaped
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus.gates import Role
from corpus.search.recordings import visible_recordings
from corpus.statistics.census import Census
from corpus.statistics.portraits import visible_collections
from corpus.statistics.scope import Scope, ScopeForm
from review import oversight, permissions, team

routes = Routes("Collections")


class Collection(Struct):
    id: int
    name: str
    public_name: str
    archive_id: int
    double_review: bool
    has_public_statistics: bool


class CollectionDetail(Collection):
    """`agreement` is how often a second reviewer did just as the first. `kappa` is Cohen's."""

    totals: shapes.Totals
    credits: list[shapes.Credit]
    agreement: shapes.Share
    kappa: float | None


class Switch(Body):
    is_on: bool


@routes("GET /collections/", ScopeForm, PageForm)
def list_collections(request: Request) -> Page[Collection]:
    """The collections in which the caller has a role."""
    shown = visible_collections(request.user)
    if (scope := Scope.parse(request.query_params)).filters:
        shown = shown.filter(pk__in=scope.tallies(request.user).values("collection"))
    return by_id(request, shown, lambda rows: fetched(rows, Collection))


@routes("GET /collections/<id:pk>/")
def get_collection(request: Request, pk: int) -> CollectionDetail:
    """A collection's figures, credits and terms."""
    found = permissions.collection(request.user, pk)
    agreed, kappa = oversight.agreement(found)
    return shaped(
        found,
        CollectionDetail,
        totals=Census(request.user, Scope(collection=pk)).totals,
        credits=shapes.credits_of(visible_recordings(request.user).filter(session__collection=pk)),
        agreement=shapes.share_of(agreed),
        kappa=kappa,
    )


@routes("PUT /collections/<id:pk>/double-review/")
def set_double_review(request: Request, pk: int, body: Switch) -> None:
    """Have a decision stand only once two people have made it. For stewards."""
    oversight.set_double_review(permissions.collection(request.user, pk, Role.STEWARD), body.is_on)


@routes("PUT /collections/<id:pk>/public-statistics/")
def set_public_statistics(request: Request, pk: int, body: Switch) -> None:
    """Show anyone the hours and languages of what may be released. For its admins."""
    found = permissions.collection(request.user, pk, Role.ADMIN)
    team.set_public_statistics(found, body.is_on, permissions.author(request.user))
