import sqlite3
from contextlib import closing
from threading import Timer

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler

from tiercel import databases
from tiercel.first_in_line import go_first


@pytest.fixture
def both(tmp_path, django_db_blocker):
    """The web server's connection, and a worker's that holds the write lock."""
    settings = databases.sqlite(tmp_path / "file")
    settings["OPTIONS"]["timeout"] = 1
    web = ConnectionHandler({"default": settings})["default"]
    go_first(web)

    worker = sqlite3.connect(tmp_path / "file", check_same_thread=False)
    with django_db_blocker.unblock(), closing(web), closing(worker):
        web.cursor().execute("CREATE TABLE numbers (value)")
        worker.execute("INSERT INTO numbers VALUES (1)")
        yield web.cursor(), worker


def test_a_write_waits_for_a_workers_commit_and_happens_once(both):
    web, worker = both
    Timer(0.05, worker.commit).start()

    web.execute("INSERT INTO numbers VALUES (2)")

    assert web.execute("SELECT value FROM numbers").fetchall() == [(1,), (2,)]
    assert web.execute("PRAGMA busy_timeout").fetchall() == [(1000,)]


def test_a_write_gives_up_at_the_timeout_and_hides_no_other_fault(both):
    web, _ = both

    with pytest.raises(OperationalError, match="locked"):
        web.execute("INSERT INTO numbers VALUES (2)")
    with pytest.raises(OperationalError, match="no such table"):
        web.execute("INSERT INTO absent VALUES (2)")
