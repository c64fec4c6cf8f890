"""Letting people's writes go ahead of the workers'.

SQLite keeps no queue for its write lock. Whoever finds it taken sleeps for longer and longer, up to
100 ms at a time, and so can miss every gap between a build's commits. The web server looks oftener.
"""

import sqlite3
import threading
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper

_LOOK_EVERY_MS = 3
_TAKE_THE_LOCK = ("BEGIN", "INSERT", "UPDATE")

# A power cut can undo SQLite's latest commits. A job or a claim is made again, but not a decision.
_WAIT_FOR_DISK, _DO_NOT_WAIT = "PRAGMA synchronous=FULL", "PRAGMA synchronous=NORMAL"
_CLAIMS = ('INSERT INTO "review_claim"', 'UPDATE "review_claim"')

_turn = threading.Lock()  # one thread looks, and the others queue behind it


def go_first(connection: BaseDatabaseWrapper, **_: object) -> None:
    """For Django's `connection_created` signal."""
    if connection.vendor == "postgresql":
        connection.goes_first = True  # type: ignore[attr-defined]
        return

    connection.ensure_connection()
    connection.connection.execute(_WAIT_FOR_DISK)
    if _execute not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _execute)


def _execute(execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any) -> Any:
    database = context["connection"]
    if many or database.connection.in_transaction or not sql.startswith(_TAKE_THE_LOCK):
        return execute(sql, values, many, context)

    seconds = database.settings_dict["OPTIONS"]["timeout"]
    deadline = time.monotonic() + seconds
    database.connection.execute(f"PRAGMA busy_timeout = {_LOOK_EVERY_MS}")
    if is_claim := sql.startswith(_CLAIMS):
        database.connection.execute(_DO_NOT_WAIT)
    try:
        with _turn:
            return _until(deadline, lambda: execute(sql, values, many, context))
    finally:
        database.connection.execute(f"PRAGMA busy_timeout = {1000 * seconds}")
        if is_claim:
            database.connection.execute(_WAIT_FOR_DISK)


def _until(deadline: float, attempt: Callable[[], Any]) -> Any:
    while True:
        try:
            return attempt()
        except OperationalError as error:
            code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
            if code != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
