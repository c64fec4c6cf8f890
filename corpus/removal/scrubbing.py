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

# Of another user's session, only these columns can be seen. This query's own `backend_xmin` is the
# oldest transaction that is writing in any database. A standby's sessions have no database.
_OLDER_TRANSACTIONS = """
    SELECT count(*) FROM (
        SELECT backend_xmin FROM pg_stat_activity
        WHERE (datname = current_database() OR datname IS NULL)
            AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
        UNION ALL SELECT xmin FROM pg_replication_slots
    ) AS horizons (oldest) WHERE age(oldest) >= age(%s::xid)
"""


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
    _outlast_older_transactions(cursor)
    for model in apps.get_models():
        if model not in _WITHOUT_TEXT:
            table = connection.ops.quote_name(model._meta.db_table)
            if not model._default_manager.exists():
                _forget_samples(cursor, table)
            cursor.execute(f"VACUUM (FULL, ANALYZE) {table}")

    _outlast_older_transactions(cursor)  # the old samples have only just been deleted
    cursor.execute("VACUUM FULL pg_statistic")


def _outlast_older_transactions(cursor: Any) -> None:
    """Even VACUUM FULL keeps a deleted row that any of them could still read."""
    cursor.execute("SELECT pg_current_xact_id()::xid::text")
    [present] = cursor.fetchone()

    def have_ended() -> bool:
        cursor.execute(_OLDER_TRANSACTIONS, [present])
        return not cursor.fetchone()[0]

    _wait_for(have_ended)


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
