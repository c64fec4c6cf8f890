"""Telling kinds of trouble with a database apart. Libraries wrap the driver's own error."""

import sqlite3
from collections.abc import Iterator

from corpus import home

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

# PostgreSQL's codes: a full disk; a lost connection, a deadlock, a restart, a session timed out.
_DISK_FULL = "53100"
_PASSING = ("08", "40", "57P", "25P03")
_OF_CONNECTIONS = ("OperationalError", "ConnectionTimeout")


def storage_failure(error: BaseException) -> str:
    """A message if the database cannot be written, which no retry would mend."""
    for cause in _causes(error):
        if _sqlite_code(cause) in _NO_ROOM:
            return f"Cannot write the database in {home.folder()}: {cause}. Is its disk full?"
        if _sqlite_code(cause) in _DAMAGED:
            return (
                f"{home.database_file()} is damaged. Move it, and any file named after it, out of "
                "the home. Then run: tiercel restore BACKUP"
            )
        if getattr(cause, "sqlstate", "") == _DISK_FULL:
            return "Cannot write the database: PostgreSQL's disk is full."
    return ""


def outage(error: BaseException) -> str:
    """A message if the database is away or busy, so that the same work may succeed later."""
    for cause in _causes(error):
        if _sqlite_code(cause) == sqlite3.SQLITE_BUSY:
            return "The database stayed busy for too long. Try again."

        # An error that psycopg raises by itself, for a connection that has broken, has no code.
        code = getattr(cause, "sqlstate", "")
        is_broken = code is None and type(cause).__name__ in _OF_CONNECTIONS
        if is_broken or (code and code.startswith(_PASSING)):
            return "The database does not answer. Try again when it is back."
    return ""


def _sqlite_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
