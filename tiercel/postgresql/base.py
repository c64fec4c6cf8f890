"""Django's PostgreSQL backend, changed so that the same code gives the same results on SQLite.

Transactions run one at a time. Text sorts by code point and has no width. JSON is kept as text,
since jsonb reorders keys and respells numbers, which would change the bytes of a release.
"""

import json
import re
import time
from typing import Any

from django.db.backends.postgresql import base, operations, schema
from django.db.models.fields.json import HasKeyLookup, KeyTransform
from psycopg.types.string import StrDumperUnknown

_WRITER_LOCK = 0x7469657263656C  # "tiercel": any number that no other program uses
_YIELDER_LOCK = _WRITER_LOCK + 1
_LOOK_EVERY_SECONDS = 0.004
_MOST_LOOKS = 250  # then it joins the queue, so that busy people cannot stop a build


class _TextWithoutNul(StrDumperUnknown):
    """PostgreSQL can neither store one nor look for one."""

    def dump(self, obj: str) -> Any:
        return obj.replace("\0", "\ufffd").encode()


class _Operations(operations.DatabaseOperations):
    def adapt_json_value(self, value: Any, encoder: Any) -> str:
        return json.dumps(value, cls=encoder)


def _key_within_text(self: Any, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
    column, parameters, keys = self.preprocess_lhs(compiler, connection)
    return f"(({column})::jsonb {self.postgres_nested_operator} %s)", (*parameters, keys)


def _has_key_within_text(self: Any, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
    column, parameters = self.process_lhs(compiler, connection)
    keys, more = self.process_rhs(compiler, connection)
    return f"({column})::jsonb {self.postgres_operator} {keys}", [*parameters, *more]


# Django's way for a backend to change the SQL of a lookup.
HasKeyLookup.as_postgresql = _has_key_within_text  # type: ignore[method-assign]
KeyTransform.as_postgresql = _key_within_text  # type: ignore[attr-defined]


class _SchemaEditor(schema.DatabaseSchemaEditor):
    def column_sql(self, model: Any, field: Any, include_default: bool = False) -> Any:
        """Whatever the database's own locale, since the order of a release depends on it."""
        sql, parameters = super().column_sql(model, field, include_default)
        return sql and re.sub(r"^text\b", 'text COLLATE "C"', sql), parameters

    def _create_like_index_sql(self, model: Any, field: Any) -> None:
        """In that collation a column's plain index serves LIKE too."""


class DatabaseWrapper(base.DatabaseWrapper):
    data_types = base.DatabaseWrapper.data_types | {"CharField": "text", "JSONField": "text"}
    ops_class = _Operations
    SchemaEditorClass = _SchemaEditor

    goes_first = False  # the web server's connections do

    def get_new_connection(self, conn_params: Any) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.adapters.register_dumper(str, _TextWithoutNul)
        return connection

    def set_autocommit(
        self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False
    ) -> None:
        """The outermost `atomic` turns it off. It then waits its turn, as BEGIN IMMEDIATE does."""
        super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        if autocommit:
            return

        try:
            with self.wrap_database_errors:
                if self.goes_first or not self._take_lock_once_unwanted():
                    self.connection.execute("SELECT pg_advisory_xact_lock(%s)", [_WRITER_LOCK])
        except BaseException:
            self.close()  # no `atomic` was entered, so none would end this transaction
            raise

    def _take_lock_once_unwanted(self) -> bool:
        """Those who yield queue for a lock of their own. A try fails while anyone else waits."""
        attempt = "SELECT pg_advisory_xact_lock(%s), pg_try_advisory_xact_lock(%s)"
        for _ in range(_MOST_LOOKS):
            if self.connection.execute(attempt, [_YIELDER_LOCK, _WRITER_LOCK]).fetchone()[1]:
                return True
            time.sleep(_LOOK_EVERY_SECONDS)
        return False
