"""Lists, a page at a time. None is counted, and a deep page costs what the first does."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from django import forms
from django.db.models import QuerySet
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from corpus.statistics.scope import BadFilter, cleaned, text_field

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000

Row = TypeVar("Row")


class PageForm(forms.Form):
    cursor = text_field("Where to go on. Take it from `next`.")
    limit = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_LIMIT,
        help_text=f"The most rows on a page. By default, {DEFAULT_LIMIT}.",
    )


class Page(Struct, Generic[Row]):
    results: list[Row]
    next: str | None


def asked_page(request: Request) -> tuple[str, int]:
    asked = cleaned(PageForm(request.query_params))
    return asked["cursor"], asked["limit"] or DEFAULT_LIMIT


def address_at(request: Request, cursor: object) -> str | None:
    return (
        replace_query_param(request.build_absolute_uri(), "cursor", str(cursor)) if cursor else None
    )


def by_key(
    request: Request, rows: QuerySet[Any], shown: Callable[[list[int]], list[Row]], key: str = "pk"
) -> Page[Row]:
    """Finds the page's keys by themselves, so that only its own rows are joined and read."""
    after, limit = place_of(request)
    later = rows.filter(**{f"{key}__gt": after}).order_by(key).values_list(key, flat=True)
    keys = list(later[: limit + 1])

    cursor = keys[limit - 1] if len(keys) > limit else None
    return Page(shown(keys[:limit]), address_at(request, cursor))


def by_id(
    request: Request, rows: QuerySet[Any], shown: Callable[[QuerySet[Any]], list[Row]]
) -> Page[Row]:
    table = rows.model._default_manager
    return by_key(request, rows, lambda ids: shown(table.filter(pk__in=ids).order_by("pk")))


def by_position(request: Request, rows: Sequence[Any], shown: Callable[[Any], Row]) -> Page[Row]:
    """For what is in memory already."""
    start, limit = place_of(request)
    end = start + limit
    cursor = end if end < len(rows) else None
    return Page([shown(row) for row in rows[start:end]], address_at(request, cursor))


def place_of(request: Request) -> tuple[int, int]:
    cursor, limit = asked_page(request)
    if cursor and not (cursor.isdecimal() and len(cursor) < 16):
        raise BadFilter("cursor: It does not belong to this list. Start from the first page.")
    return int(cursor or 0), limit
