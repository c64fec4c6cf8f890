"""SQLite's REGEXP, remembering its answers: the gate asks about a few licences again and again."""

import re
from functools import lru_cache

from django.db.backends.base.base import BaseDatabaseWrapper


def install(connection: BaseDatabaseWrapper, **_: object) -> None:
    """For Django's `connection_created` signal."""
    if connection.vendor == "sqlite":
        connection.connection.create_function("regexp", 2, _matches, deterministic=True)


@lru_cache(maxsize=256)
def _matches(pattern: str, text: str | None) -> bool | None:
    return None if text is None else bool(re.search(pattern, text))
