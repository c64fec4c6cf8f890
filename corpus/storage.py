"""Telling a disk that cannot take more from other trouble with a database."""

import sqlite3

from corpus import home

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


def storage_failure(error: BaseException | None) -> str:
    """A message if SQLite could not write, which no retry would mend. Libraries wrap its error."""
    while error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NO_ROOM:
            return f"Cannot write the database in {home.folder()}: {error}. Is its disk full?"
        error = error.__cause__ or error.__context__
    return ""
