"""A build that is stopped, killed or starved ends, run again, in the very same release."""

import os
import resource
import signal
import sqlite3
import time
from contextlib import closing, suppress

import psutil
import pytest

from tests.builders.archive import LINES, ArchiveFolder, snapshot
from tests.system.conftest import Command


@pytest.fixture(scope="module")
def long_archive(tmp_path_factory):
    """Enough speech for several jobs that take a while, and its undisturbed release."""
    folder = tmp_path_factory.mktemp("long")
    archive = ArchiveFolder(folder / "archive")
    # A job listens to 800 lines or cuts ten minutes, so short lines fill two of each soonest.
    lines = [(at, at + 1000 + at % 499, LINES[at % 3][2]) for at in range(0, 400_000, 1601)]
    for number in range(4):
        archive.session(f"s{number}", {"tx": lines}, seconds=402)

    tiercel = Command(folder / "home", folder)
    assert tiercel.run(*tiercel.building(archive, folder / "out")).returncode == 0
    return archive, snapshot(folder / "out")


def query(home, sql):
    address = f"{(home / 'tiercel.sqlite3').as_uri()}?mode=ro"
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(address, uri=True)) as database,
    ):
        return database.execute(sql).fetchall()
    return []


def wait_for_running(home, kind):
    """The process id of a worker that is on such a job."""
    sql = f"""SELECT pid FROM corpus_job JOIN corpus_worker ON corpus_worker.id = worker_id
              WHERE kind = '{kind}' AND state = 'running'"""
    deadline = time.monotonic() + 60
    while not (rows := query(home, sql)):
        assert time.monotonic() < deadline
        time.sleep(0.03)
    return rows[0][0]


def heed_ctrl_c():
    """A shell starts its background jobs, perhaps these tests, with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def still_running(processes):
    deadline = time.monotonic() + 20
    while processes and time.monotonic() < deadline:
        with suppress(psutil.NoSuchProcess):
            if processes[-1].status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.05)
                continue
        processes.pop()
    return processes


@pytest.mark.parametrize(
    ("stage", "stop"),
    [("listen", "ctrl-c"), ("cut", "kill all"), ("cut", "kill command")],
)
def test_the_same_command_picks_up(tiercel, long_archive, home, out, stage, stop):
    archive, expected = long_archive
    build = tiercel.building(archive, out, workers=2)
    with tiercel.start(*build, start_new_session=True, preexec_fn=heed_ctrl_c) as command:
        wait_for_running(home, stage)
        workers = psutil.Process(command.pid).children()
        if stop == "kill command":
            command.kill()
        else:
            os.killpg(command.pid, signal.SIGINT if stop == "ctrl-c" else signal.SIGKILL)
        _, errors = command.communicate()

    assert (len(workers), still_running(workers), out.exists()) == (2, [], False)
    assert stop != "ctrl-c" or (command.returncode, "picks up" in errors) == (130, True)

    again = tiercel.run(*build)

    assert snapshot(out) == expected
    assert "Reading files" not in again.stderr
    assert "Making segments" not in again.stderr
    assert not list(home.rglob("*.partial"))


def test_a_killed_worker_is_replaced(tiercel, long_archive, home, out):
    archive, expected = long_archive
    with tiercel.start(*tiercel.building(archive, out, workers=2)) as command:
        for stage in ("listen", "cut"):
            os.kill(wait_for_running(home, stage), signal.SIGKILL)
        command.communicate(timeout=120)

    assert (command.returncode, snapshot(out)) == (0, expected)
    with closing(sqlite3.connect(home / "broker.sqlite3")) as broker:
        assert not broker.execute("SELECT * FROM kombu_message WHERE NOT visible").fetchall()


@pytest.mark.parametrize(("room", "what"), [(30_000, "Cannot write"), (6_000_000, ".partial")])
def test_a_disk_without_room_fails_clearly_and_loses_nothing(
    tiercel, long_archive, home, out, room, what
):
    archive, expected = long_archive

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    failed = tiercel.run(*tiercel.building(archive, out, workers=2), preexec_fn=limit_files)

    assert (failed.returncode, out.exists()) == (1, False)
    assert what in failed.stderr
    assert str(home) in failed.stderr

    tiercel.run(*tiercel.building(archive, out, workers=2))
    assert snapshot(out) == expected
