"""Writing many rows at once."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connection, connections
from django.db.models import Field, JSONField, Max, Model, QuerySet

Row = TypeVar("Row", bound=Model)
Value = TypeVar("Value")
Fields = Sequence["Field[Any, Any]"]

MOST_IDS = 900  # as the parameters of one query

_PLAIN = {str, int, float, bool, type(None)}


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

    new, changed = {}, []
    for row, values in zip(wanted, _values(wanted, identity + others), strict=True):
        old = known.pop(values[: len(identity)], None)
        if old is None:
            new[values[: len(identity)]] = row
            continue
        row.pk = old[0]
        if values != old[1:]:
            changed.append(row)

    if new:
        last = stored.aggregate(last=Max("pk", default=0))["last"]
        fields = [field for field in meta.concrete_fields if not field.primary_key]
        insert(stored.model, [one.name for one in fields], _prepared([*new.values()], fields))
        for added in stored.filter(pk__gt=last).values_list("pk", *columns[: len(identity)]):
            new[added[1:]].pk = added[0]

    overwrite(changed, [field.name for field in others])
    return [row[0] for row in known.values()]


def overwrite(rows: Sequence[Model], names: Sequence[str]) -> None:
    """Save these fields of stored rows, in a fraction of the time that `bulk_update` takes."""
    if rows and names:
        fields = [field for field in rows[0]._meta.concrete_fields if field.name in names]
        values = dict(zip((row.pk for row in rows), _prepared(rows, fields), strict=True))
        update(type(rows[0]), [field.name for field in fields], values)


def insert(model: type[Model], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """For plain values by the thousand: `bulk_create` spends ten times as long on its instances."""
    if not rows:
        return

    table, columns = _quoted(model, names)
    target = f"{table} ({', '.join(columns)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            slots = ", ".join(["%s"] * len(names))
            cursor.executemany(f"INSERT INTO {target} VALUES ({slots})", rows)


def update(model: type[Model], names: Sequence[str], rows: Mapping[int, Sequence[Any]]) -> None:
    """Likewise, for values by id."""
    table, columns = _quoted(model, names)
    slots = ", ".join(f"{column} = %s" for column in columns)
    values = [(*row, pk) for pk, row in rows.items()]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {table} SET {slots} WHERE id = %s", values)


def by_ids(rows: QuerySet[Row], ids: Collection[Any]) -> list[QuerySet[Row]]:
    return [rows.filter(pk__in=some) for some in in_pieces(ids)]


def in_pieces(values: Iterable[Value]) -> Iterator[list[Value]]:
    remaining = iter(values)
    return iter(lambda: list(islice(remaining, MOST_IDS)), [])


def _values(rows: Sequence[Model], fields: Fields) -> list[tuple[Any, ...]]:
    return list(zip(*(_column(rows, field) for field in fields), strict=True))


def _prepared(rows: Sequence[Model], fields: Fields) -> list[tuple[Any, ...]]:
    """As the database takes them, which most values are already."""
    database, columns = connections["default"], []
    for field in fields:
        plain = () if isinstance(field, JSONField) else _PLAIN
        columns.append(
            [
                value if type(value) in plain else field.get_db_prep_save(value, database)
                for value in _column(rows, field)
            ]
        )
    return list(zip(*columns, strict=True))


def _column(rows: Sequence[Model], field: "Field[Any, Any]") -> list[Any]:
    values = list(map(attrgetter(field.attname), rows))
    if not field.is_relation:
        return values

    # A related row may have been given its id after it was assigned, so ask the row itself.
    return [
        getattr(getattr(row, field.name, None), "pk", None) if value is None else value
        for row, value in zip(rows, values, strict=True)
    ]


def _quoted(model: type[Model], names: Sequence[str]) -> tuple[str, list[str]]:
    quote, meta = connection.ops.quote_name, model._meta
    column_of = {field.name: field.column or "" for field in meta.concrete_fields}
    return quote(meta.db_table), [quote(column_of[name]) for name in names]
