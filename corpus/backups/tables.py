"""Reading every table of a database as plain values, and writing them back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, JSONField, Model, TextField
from django.db.models.functions import Cast

Batch = list[Sequence[Any]]

_BATCH_ROWS = 200  # a row can hold a megabyte

# Both databases, and the backup, take values of these types as they are. JSON travels as text.
_PLAIN = ("IntegerField", "AutoField", "CharField", "TextField", "JSONField", "BinaryField")


def fields_of(model: type[Model]) -> list["Field[Any, Any]"]:
    return [field for field in model._meta.local_fields if field.column and not field.generated]


@contextmanager
def snapshot(database: BaseDatabaseWrapper) -> Iterator[None]:
    """The block reads the database as it was at one moment, and keeps no writer waiting."""
    if database.in_atomic_block:
        yield
        return

    isolation = "DEFERRED" if database.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    with database.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def read(database: BaseDatabaseWrapper, model: type[Model]) -> Iterator[Batch]:
    columns = [
        Cast(field.attname, TextField()) if isinstance(field, JSONField) else field.attname
        for field in fields_of(model)
    ]
    everything = model._base_manager.using(database.alias).order_by("pk").values_list(*columns)
    rows = everything.iterator(chunk_size=5 * _BATCH_ROWS)
    while batch := list(islice(rows, _BATCH_ROWS)):
        yield batch


def write(
    database: BaseDatabaseWrapper,
    model: type[Model],
    columns: Sequence[str],
    batches: Iterable[Batch],
) -> None:
    by_column = {field.column: field for field in fields_of(model)}
    prepare = _preparer(database, [by_column[column] for column in columns])

    quote = database.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            statement = f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})"
            for batch in batches:
                cursor.executemany(statement, list(map(prepare, batch)))
            return

        with database.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for batch in batches:
                for row in batch:
                    copy.write_row(prepare(row))


def last_id(database: BaseDatabaseWrapper, model: type[Model]) -> int:
    """The highest ever given, though its row may be gone. No id is given twice."""
    if not model._meta.auto_field:
        return 0

    table = model._meta.db_table
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            sequence = "pg_get_serial_sequence(%s, %s)"
            cursor.execute(f"SELECT pg_sequence_last_value({sequence})", _id_column(model))
        return int(cursor.fetchone()[0] or 0)


def raise_last_id(database: BaseDatabaseWrapper, model: type[Model], least: int) -> None:
    if not model._meta.auto_field:
        return

    table = model._meta.db_table
    highest = model._base_manager.using(database.alias).order_by("-pk").values_list("pk").first()
    last = max(least, last_id(database, model), *(highest or ()))
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        elif last:
            sequence = "pg_get_serial_sequence(%s, %s)"
            cursor.execute(f"SELECT setval({sequence}, %s)", [*_id_column(model), last])


def _id_column(model: type[Model]) -> list[str]:
    return [model._meta.db_table, model._meta.pk.column or ""]


def _preparer(
    database: BaseDatabaseWrapper, fields: Sequence["Field[Any, Any]"]
) -> Callable[[Sequence[Any]], Sequence[Any]]:
    """Dates and the like are the only values that the two databases store differently."""
    stored = [getattr(field, "target_field", field) for field in fields]
    special = [
        (position, field)
        for position, field in enumerate(stored)
        if not field.get_internal_type().endswith((*_PLAIN, "BooleanField", "FloatField"))
    ]

    def prepare(row: Sequence[Any]) -> Sequence[Any]:
        values = list(row)
        for position, field in special:
            values[position] = field.get_db_prep_save(field.to_python(row[position]), database)
        return values

    return prepare if special else lambda row: row
