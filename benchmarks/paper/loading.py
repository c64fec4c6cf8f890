"""Getting millions of rows into either database quickly."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.csv
from django.db import connection, transaction
from django.db.models import Model

from corpus.rows import insert


def load(model: type[Model], table: pa.Table) -> None:
    """The table's columns are named for the model's fields. Others get their defaults."""
    for field in model._meta.concrete_fields:
        if field.name not in table.column_names and not field.null:
            default = False if field.get_internal_type() == "BooleanField" else field.get_default()
            table = table.append_column(field.name, pa.repeat(default, len(table)))

    if connection.vendor == "sqlite":
        with transaction.atomic():
            insert(model, table.column_names, list(zip(*table.to_pydict().values(), strict=True)))
        return

    column_of = {field.name: field.column for field in model._meta.concrete_fields}
    columns = ", ".join(f'"{column_of[name]}"' for name in table.column_names)
    text = io.BytesIO()
    pyarrow.csv.write_csv(table, text, pyarrow.csv.WriteOptions(include_header=False))
    statement = f"COPY {model._meta.db_table} ({columns}) FROM STDIN (FORMAT csv)"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        copy.write(text.getbuffer())


@contextmanager
def in_bulk(model: type[Model]) -> Iterator[None]:
    """PostgreSQL makes the model's indexes afterwards, and does not check its keys row by row."""
    if connection.vendor == "sqlite":
        yield
        return

    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute("SET session_replication_role = replica; SET maintenance_work_mem = '1GB'")
        cursor.execute(
            "SELECT indexname, indexdef FROM pg_indexes WHERE tablename = %s AND indexname != %s",
            [table, f"{table}_pkey"],
        )
        indexes = dict(cursor.fetchall())
        cursor.execute(f"DROP INDEX {', '.join(indexes)}")
        yield

        for definition in indexes.values():
            cursor.execute(definition)
        cursor.execute(
            f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}"
        )
        cursor.execute("ANALYZE")
