"""Archives and their collections."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from msgspec import Struct
from rest_framework.request import Request

from api import shapes
from api.bodies import fetched, shaped
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus import accounting, models
from corpus.gates import visible_to
from corpus.search.recordings import visible_recordings
from corpus.statistics.census import Census
from corpus.statistics.scope import Scope, ScopeForm
from review import permissions

routes = Routes("Collections")


class Collection(Struct):
    id: int
    name: str
    public_name: str
    archive_id: int
    double_review: bool
    has_public_statistics: bool


class CollectionDetail(Collection):
    totals: shapes.Totals
    credits: list[shapes.Credit]


@routes("GET /collections/", ScopeForm, PageForm)
def list_collections(request: Request) -> Page[Collection]:
    """The collections in which the caller has a role."""
    held = accounting.present(models.Recording.objects.filter(session__collection=OuterRef("pk")))
    shown = visible_to(request.user).filter(Exists(held))
    if (scope := Scope.parse(request.query_params)).filters:
        shown = shown.filter(pk__in=scope.tallies(request.user).values("collection"))
    return by_id(request, shown, _collections)


@routes("GET /collections/<id:pk>/")
def get_collection(request: Request, pk: int) -> CollectionDetail:
    """A collection's figures, credits and terms."""
    return shaped(
        permissions.collection(request.user, pk),
        CollectionDetail,
        totals=Census(request.user, Scope(collection=pk)).totals,
        credits=shapes.credits_of(visible_recordings(request.user).filter(session__collection=pk)),
    )


def _collections(rows: QuerySet[Any]) -> list[Collection]:
    return fetched(rows, Collection)
