import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Timer

import psycopg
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

    worker = sqlite3.connect(tmp_path / "file", check_same_thread=False)
    with django_db_blocker.unblock(), closing(web), closing(worker):
        go_first(web)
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


def test_on_postgresql_a_person_overtakes_the_workers_who_wait(postgresql, django_db_blocker):
    url, order = postgresql.new_database(), []

    def begin(name):
        connection = ConnectionHandler({"default": databases.postgresql(url)})["default"]
        if name == "person":
            go_first(connection)
        connection.set_autocommit(False)
        order.append(name)
        return connection

    def await_waiters(count):
        waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
        while watcher.execute(waiting).fetchone()[0] < count:
            time.sleep(0.005)

    with (
        django_db_blocker.unblock(),
        psycopg.connect(url, autocommit=True) as watcher,
        ThreadPoolExecutor() as pool,
        closing(begin("first worker")),
    ):
        for count, name in enumerate(["second worker", "person"], 1):
            pool.submit(lambda name: begin(name).close(), name)
            await_waiters(count)

    assert order == ["first worker", "person", "second worker"]


def test_a_persons_commit_is_on_the_disk_before_it_is_answered(both):
    assert both[0].execute("PRAGMA synchronous").fetchone() == (2,)  # FULL


def test_only_a_claim_does_not_wait_for_the_disk(both):
    web, worker = both
    worker.commit()
    web.execute("CREATE TABLE review_claim (level)")

    for table in ("review_claim", "numbers"):
        web.execute(f'INSERT INTO "{table}" SELECT synchronous FROM pragma_synchronous')

    assert web.execute("SELECT level FROM review_claim").fetchall() == [(1,)]  # NORMAL
    assert web.execute("SELECT max(value) FROM numbers").fetchall() == [(2,)]  # FULL
