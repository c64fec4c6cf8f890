"""The API's lists: the parameters that choose a page, and the address of the next."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from django import forms
from django.db.models import QuerySet
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from corpus import paging
from corpus.statistics.scope import cleaned

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000
CURSOR_HELP = "Where to go on. Take it from `next`."

Row = TypeVar("Row")


class LimitForm(forms.Form):
    limit = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_LIMIT,
        help_text=f"The most rows on a page. By default, {DEFAULT_LIMIT}.",
    )


class PageForm(LimitForm):
    cursor = forms.IntegerField(required=False, min_value=0, max_value=2**53, help_text=CURSOR_HELP)


class Page(Struct, Generic[Row]):
    results: list[Row]
    next: str | None


def address_at(request: Request, cursor: object) -> str | None:
    return (
        replace_query_param(request.build_absolute_uri(), "cursor", str(cursor)) if cursor else None
    )


def by_key(
    request: Request, rows: QuerySet[Any], shown: Callable[[list[int]], list[Row]], key: str = "pk"
) -> Page[Row]:
    keys = paging.keys_of(rows, key, *place_of(request))
    return Page(shown(keys.rows), address_at(request, keys.after))


def by_id(
    request: Request, rows: QuerySet[Any], shown: Callable[[QuerySet[Any]], list[Row]]
) -> Page[Row]:
    table = rows.model._default_manager
    return by_key(request, rows, lambda ids: shown(table.filter(pk__in=ids).order_by("pk")))


def by_position(request: Request, rows: Sequence[Any], shown: Callable[[Any], Row]) -> Page[Row]:
    """For what is in memory already."""
    page = by_slice(request, rows.__getitem__)
    return Page([shown(row) for row in page.results], page.next)


def by_slice(request: Request, rows_at: Callable[[slice], Iterable[Row]]) -> Page[Row]:
    """For what is ranked, and read only at the places that are asked for."""
    page = paging.by_position(rows_at, *place_of(request))
    return Page(page.rows, address_at(request, page.after))


def place_of(request: Request) -> tuple[int, int]:
    asked = cleaned(PageForm(request.query_params))
    return asked["cursor"] or 0, asked["limit"] or DEFAULT_LIMIT
