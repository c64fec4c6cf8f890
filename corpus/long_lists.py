"""Lets an `__in` lookup take any number of values on SQLite, as it does on PostgreSQL.

A statement may have 32,766 parameters in the SQLite that comes with Python on Windows and macOS.
Debian's allows 250,000, which hides the limit.
"""

import json
from typing import Any

from django.db.models.lookups import In

from corpus.rows import MOST_IDS


def install() -> None:
    In.as_sqlite = _as_one_parameter  # type: ignore[attr-defined]


def _as_one_parameter(lookup: Any, compiler: Any, connection: Any) -> Any:
    if lookup.rhs_is_direct_value() and len(lookup.rhs) > MOST_IDS:
        _, values = lookup.process_rhs(compiler, connection)
        if all(isinstance(value, int | str) for value in values):
            column, parameters = lookup.process_lhs(compiler, connection)
            sql = f"{column} IN (SELECT value FROM json_each(%s))"
            return sql, (*parameters, json.dumps(values, ensure_ascii=False))
    return lookup.as_sql(compiler, connection)
