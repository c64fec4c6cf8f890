"""Emptying a database and filling it again, in one transaction."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.management.color import no_style
from django.db import OperationalError, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

from corpus.pipeline.errors import Refusal

_PATIENCE_SECONDS = 120

_FOREIGN_KEYS = """
    SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid)
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])
"""


@contextmanager
def alone(database: BaseDatabaseWrapper, models: Sequence[type[Model]]) -> Iterator[None]:
    """A transaction during which nobody else can write a row."""
    with database.constraint_checks_disabled(), transaction.atomic(database.alias):
        if database.vendor == "postgresql":
            _lock_tables(database, _tables(models))
        yield


@contextmanager
def emptied(database: BaseDatabaseWrapper, models: Sequence[type[Model]]) -> Iterator[None]:
    """For use within `alone`. References between rows are checked once, after the block."""
    tables = _tables(models)
    with database.cursor() as cursor:
        keys = []
        if database.vendor == "postgresql":
            # Left in place, they would be checked row by row, from a list held in memory.
            database.check_constraints()
            cursor.execute(_FOREIGN_KEYS, [tables])
            keys = cursor.fetchall()
        for table, name, _ in keys:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        for statement in database.ops.sql_flush(no_style(), tables):
            cursor.execute(statement)

        yield

        for table, name, definition in keys:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
        database.check_constraints()
        if database.vendor == "postgresql":
            cursor.execute(f"ANALYZE {', '.join(tables)}")


def _lock_tables(database: BaseDatabaseWrapper, tables: list[str]) -> None:
    """Giving way before a second is up, so that no reader is taken to be in a deadlock with it."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            with transaction.atomic(database.alias), database.cursor() as cursor:
                cursor.execute("SET LOCAL lock_timeout = '200ms'")
                cursor.execute(f"LOCK TABLE {', '.join(tables)}")
                cursor.execute("SET LOCAL lock_timeout = DEFAULT")
            return
        except OperationalError as error:
            if getattr(error.__cause__, "sqlstate", "") not in ("55P03", "40P01"):
                raise
    raise Refusal("The database stayed busy, so nothing was changed. Stop any build and try again.")


def _tables(models: Sequence[type[Model]]) -> list[str]:
    return [model._meta.db_table for model in models]
