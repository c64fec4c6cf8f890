"""Writing many rows at once."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Field, Model, QuerySet

Row = TypeVar("Row", bound=Model)


def upsert(
    stored: QuerySet[Row], wanted: Sequence[Row], match: Sequence[str], keep: Collection[str] = ()
) -> list[Any]:
    """Save `wanted` over the stored rows with the same `match` fields, and give each its id.

    Fields in `keep` are written for new rows only. Returns the ids of stored rows left unmatched.
    """
    meta = stored.model._meta
    identity = [field for field in meta.concrete_fields if field.name in match]
    others = [
        field
        for field in meta.concrete_fields
        if not field.primary_key and field.name not in keep and field.name not in match
    ]
    columns = [field.attname for field in identity + others]
    known = {row[1 : len(identity) + 1]: row for row in stored.values_list("pk", *columns)}

    new, changed = [], []
    for row in wanted:
        old = known.pop(_values(row, identity), None) if known else None
        if old is None:
            new.append(row)
            continue
        row.pk = old[0]
        if _values(row, others) != old[len(identity) + 1 :]:
            changed.append(row)

    stored.model._default_manager.bulk_create(new)
    overwrite(changed, [field.name for field in others])
    return [row[0] for row in known.values()]


def overwrite(rows: Sequence[Model], names: Sequence[str]) -> None:
    """Save these fields of stored rows, in a fraction of the time that `bulk_update` takes."""
    if rows:
        table = type(rows[0])._default_manager
        table.bulk_create(rows, update_conflicts=True, unique_fields=["pk"], update_fields=names)


def insert(model: type[Model], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """For plain values by the thousand: `bulk_create` spends ten times as long on its instances."""
    table, columns = _quoted(model, names)
    slots = ", ".join(["%s"] * len(names))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({slots})", rows)


def update(model: type[Model], names: Sequence[str], rows: Mapping[int, Sequence[Any]]) -> None:
    """Likewise, for values by id."""
    table, columns = _quoted(model, names)
    slots = ", ".join(f"{column} = %s" for column in columns)
    values = [(*row, pk) for pk, row in rows.items()]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {table} SET {slots} WHERE id = %s", values)


def by_ids(rows: QuerySet[Row], ids: Collection[Any]) -> list[QuerySet[Row]]:
    """The rows with these ids, in pieces small enough for one query each."""
    remaining = iter(ids)
    return [rows.filter(pk__in=some) for some in iter(lambda: list(islice(remaining, 900)), [])]


def _values(row: Model, fields: Sequence["Field[Any, Any]"]) -> tuple[Any, ...]:
    """A related row may have been given its id after it was assigned, so ask the row itself."""
    values = []
    for field in fields:
        value = getattr(row, field.attname)
        if value is None and field.is_relation and (related := getattr(row, field.name, None)):
            value = related.pk
        values.append(value)
    return tuple(values)


def _quoted(model: type[Model], names: Sequence[str]) -> tuple[str, list[str]]:
    quote, meta = connection.ops.quote_name, model._meta
    column_of = {field.name: field.column or "" for field in meta.concrete_fields}
    return quote(meta.db_table), [quote(column_of[name]) for name in names]
