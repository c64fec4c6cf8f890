"""Statistics, for those with a role and, where an admin has chosen so, for everyone."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from django.http import Http404
from msgspec import Meta, Struct
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request

from api.bodies import Body, Text, shaped
from api.paging import Page, PageForm, by_position
from api.routing import Routes
from api.shapes import Totals
from corpus.models import Coverage
from corpus.pipeline.coverage import SHIPPED
from corpus.statistics import coverage, tables
from corpus.statistics.census import Census
from corpus.statistics.scope import Scope, ScopeForm
from review import permissions

routes = Routes("Statistics")

Filters = dict[str, str | float]


class Statistics(Struct):
    totals: Totals
    filters: Filters
    tables: list[str]


class Column(Struct):
    """`opens` names the list that holds the rows behind the column's cells, if one does."""

    name: str
    label: str
    kind: Literal["text", "hours", "count", "percent"]
    opens: Literal["segments", "recordings", "languages"] | None
    filters: Filters


class Row(Struct):
    values: dict[str, str | float | None]
    filters: Filters


class Table(Struct):
    """The rows behind a cell have the table's `filters`, then its row's, then its column's."""

    name: str
    title: str
    filters: Filters
    columns: list[Column]
    rows: list[Row]


class Family(Struct):
    """`family` is its value as a filter."""

    family: str
    name: str
    hours: float
    segments: int
    languages: int


class SpeechModel(Struct):
    """One that Tiercel ships has no id."""

    id: int | None
    name: str
    codes: list[str]


class NewSpeechModel(Body):
    name: Text
    codes: list[Text]


_LISTS = {"language": "languages", "family": "languages", "": None}


def census_for(request: Request) -> Census:
    if not permissions.has_statistics(request.user):
        raise NotAuthenticated
    return Census(request.user, Scope.parse(request.query_params))


@routes("GET /statistics/", ScopeForm, is_public=True)
def get_statistics(request: Request) -> Statistics:
    """The headline figures, and the names of the tables.

    Unless `outcome` says otherwise, statistics count what is ready for release.
    """
    census = census_for(request)
    return Statistics(shaped(census.totals, Totals), census.scope.filters, list(tables.TABLES))


@routes("GET /statistics/<slug:table>/", ScopeForm, is_public=True)
def get_table(
    request: Request, table: Annotated[str, Meta(extra_json_schema={"enum": [*tables.TABLES]})]
) -> Table:
    """One table of statistics, whole."""
    census = census_for(request)
    if table not in tables.TABLES:
        raise Http404

    found = tables.TABLES[table](census)
    columns = [
        shaped(one, Column, opens=_LISTS.get(one.opens, one.opens), filters=_given(one.filters))
        for one in found.columns
    ]
    rows = [
        Row({one.name: row.values[one.name] for one in columns}, _given(row.filters))
        for row in found.rows
    ]
    return Table(found.name, found.title, census.scope.filters, columns, rows)


@routes("GET /families/", ScopeForm, PageForm, is_public=True)
def list_families(request: Request) -> Page[Family]:
    """Language families, largest first."""
    return by_position(
        request,
        tables.families(census_for(request)).rows,
        lambda row: shaped(row.values, Family, name=row.values["family"], **row.filters),
    )


@routes("GET /models/", PageForm)
def list_models(request: Request) -> Page[SpeechModel]:
    """The speech models whose languages are compared with the corpus's. For admins."""
    permissions.admin(request.user)
    shipped = [SpeechModel(None, name, sorted(codes)) for name, codes in SHIPPED.items()]
    models = [*shipped, *Coverage.objects.order_by("name")]
    return by_position(request, models, lambda one: shaped(one, SpeechModel))


@routes("POST /models/", status=201)
def save_model(request: Request, body: NewSpeechModel) -> SpeechModel:
    """Add a model's languages, or replace those of the one with that name. For admins."""
    permissions.admin(request.user)
    return shaped(coverage.save_model(body.name, " ".join(body.codes)), SpeechModel)


@routes("DELETE /models/<id:pk>/")
def delete_model(request: Request, pk: int) -> None:
    """Delete an added model. For admins."""
    permissions.admin(request.user)
    if not Coverage.objects.filter(pk=pk).delete()[0]:
        raise Http404


def _given(filters: Mapping[str, Any]) -> Filters:
    return {name: value for name, value in filters.items() if value is not None}
