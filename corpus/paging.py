"""Lists, a page at a time. None is counted: one row more is read, to learn whether it goes on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet

Row = TypeVar("Row")
Stored = TypeVar("Stored", bound=Model)


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: list[Row]
    after: int | None  # where the next page starts, if there is one


def by_id(
    rows: QuerySet[Stored], after: int, limit: int, newest_first: bool = False
) -> Page[Stored]:
    """A deep page costs what the first does. The first is after 0."""
    if newest_first:
        later = (rows.filter(pk__lt=after) if after else rows).order_by("-pk")
    else:
        later = rows.filter(pk__gt=after).order_by("pk")
    return _cut(later[: limit + 1], limit, attrgetter("pk"))


def keys_of(rows: QuerySet[Stored], column: str, after: int, limit: int) -> Page[int]:
    """By themselves, so that only the page's own rows need be joined and read."""
    later = rows.filter(**{f"{column}__gt": after}).order_by(column)
    return first_keys(later.values_list(column, flat=True)[: limit + 1], limit)


def first_keys(keys: Iterable[int], limit: int) -> Page[int]:
    """`keys` are in order, with one more than `limit` if there is one."""
    return _cut(keys, limit, int)


def by_position(rows_at: Callable[[slice], Iterable[Row]], start: int, limit: int) -> Page[Row]:
    """For what is ranked, or in memory already."""
    return _cut(rows_at(slice(start, start + limit + 1)), limit, lambda _: start + limit)


def _cut(rows: Iterable[Row], limit: int, cursor_after: Callable[[Row], int]) -> Page[Row]:
    found = list(rows)
    return Page(found[:limit], cursor_after(found[limit - 1]) if len(found) > limit else None)
