"""Making the database let go of what was deleted from it."""

import time
from collections.abc import Callable
from typing import Any

from django.apps import apps
from django.db import connection

from corpus.models import Block, Segment, ShardPart, Tally, Total
from corpus.pipeline.errors import Refusal

_WAIT_SECONDS = 600
_WITHOUT_TEXT = (Block, Segment, ShardPart, Tally, Total)  # rewriting these would take minutes
_BUSY = "The database is still being read, so it keeps deleted text. Restart Tiercel to finish."


def scrub() -> None:
    """Not inside a transaction."""
    with connection.cursor() as cursor:
        (_scrub_sqlite if connection.vendor == "sqlite" else _scrub_postgresql)(cursor)


def _scrub_sqlite(cursor: Any) -> None:
    """`secure_delete` is not enough: moving rows between pages leaves copies of them behind."""
    cursor.execute("VACUUM")

    # While anyone reads, the checkpoint says so in its first column, and does not raise.
    _wait_for(lambda: not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])


def _scrub_postgresql(cursor: Any) -> None:
    """Its write-ahead log is out of reach. The planner's samples of each column are not."""
    cursor.execute("SELECT clock_timestamp()")
    [erased_at] = cursor.fetchone()

    def is_unseen() -> bool:
        """VACUUM keeps any row that an older transaction could still read."""
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND backend_type = 'client backend' AND xact_start < %s",
            [erased_at],
        )
        return not cursor.fetchone()[0]

    _wait_for(is_unseen)
    for model in apps.get_models():
        if model not in _WITHOUT_TEXT:
            table = connection.ops.quote_name(model._meta.db_table)
            if not model._default_manager.exists():
                _forget_samples(cursor, table)
            cursor.execute(f"VACUUM (FULL, ANALYZE) {table}")
    cursor.execute("VACUUM FULL pg_statistic")


def _forget_samples(cursor: Any, table: str) -> None:
    """ANALYZE leaves an empty table's old ones. Giving a column its own type drops them."""
    cursor.execute(
        "SELECT attname FROM pg_stats JOIN pg_attribute USING (attname) "
        "WHERE attrelid = %s::regclass AND tablename = %s AND atttypid = 'text'::regtype",
        [table, table.strip('"')],
    )
    for (column,) in cursor.fetchall():
        cursor.execute(f'ALTER TABLE {table} ALTER "{column}" TYPE text COLLATE "C"')


def _wait_for(is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _WAIT_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise Refusal(_BUSY)
        time.sleep(0.1)
