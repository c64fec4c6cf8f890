"""A running Tiercel of a trial's own: a new home, with its commands and its database."""

import argparse
import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.servers import PostgreSQL, Redis
from corpus import home
from corpus.pipeline.digests import checksum

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tiercel" / "sample"

_TIERCEL = Path(sysconfig.get_path("scripts")) / "tiercel"
_OUTSIDE = ("DATABASE_URL", "CELERY_BROKER_URL", "TIERCEL_PUBLIC_URL", "EMAIL_URL")

Process = subprocess.Popen[bytes]


@dataclass(frozen=True)
class Servers:
    database: PostgreSQL
    broker: Redis


class Site:
    """With no `servers` it runs as on a laptop."""

    def __init__(self, folder: Path, servers: Servers | None) -> None:
        self.folder, self.servers = folder, servers
        self.home, self.out, self.log = folder / "home", folder / "release", folder / "log"
        self._processes: list[Process] = []

        self.environment = {name: os.environ[name] for name in os.environ.keys() - {*_OUTSIDE}}
        self.environment["TIERCEL_HOME"] = str(self.home)
        self.environment["TIERCEL_MODELS"] = str(home.models_folder())
        if servers:
            self.environment["DATABASE_URL"] = servers.database.new_database()
            self.environment["CELERY_BROKER_URL"] = servers.broker.url()

    def start(self, *arguments: object) -> Process:
        """A `tiercel` command, in a process group of its own."""
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                [_TIERCEL, *map(str, arguments)],
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._processes.append(process)
        return process

    def kill(self, process: Process) -> None:
        """With its workers."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        self._processes.remove(process)

    def stop(self) -> None:
        for process in list(self._processes):
            self.kill(process)

    def serve(self, *options: object) -> str:
        """Its address, once it answers."""
        self.start("serve", "--port", 0, "--no-open", *options)
        link = wait_for(lambda: re.search(r"http://[\d.:]+", self.log.read_text()))
        return str(link[0])

    def hire(self, count: int) -> None:
        """Returns once the workers are listening."""
        self.start("worker", "--workers", count, "--device", "cpu")
        wait_for(lambda: len(self.query("SELECT id FROM corpus_worker")) == count)

    def call(self, function: str, *arguments: object) -> Any:
        """One of those in `inside.py`."""
        command = [sys.executable, "-m", "benchmarks.trials.inside", function]
        given = json.dumps(arguments, default=str).encode()
        done = subprocess.run(
            command, input=given, env=self.environment, cwd=ROOT, stdout=subprocess.PIPE, check=True
        )
        return json.loads(done.stdout)

    def query(self, sql: str) -> list[Any]:
        """No rows, if the database is not there."""
        with suppress(
            sqlite3.OperationalError, psycopg.OperationalError, psycopg.errors.UndefinedTable
        ):
            if self.servers:
                with psycopg.connect(self.environment["DATABASE_URL"]) as server:
                    return server.execute(sql).fetchall()

            address = f"{(self.home / 'tiercel.sqlite3').as_uri()}?mode=ro"
            with closing(sqlite3.connect(address, uri=True)) as file:
                return file.execute(sql).fetchall()
        return []

    def outcome(self) -> str:
        """The latest build's state, or nothing while it runs."""
        rows = self.query("SELECT state FROM corpus_build ORDER BY id DESC LIMIT 1")
        return "" if rows in ([], [("running",)]) else str(rows[0][0])

    def release(self) -> dict[str, str]:
        files = [path for path in self.out.rglob("*") if path.is_file()]
        return {path.relative_to(self.out).as_posix(): checksum(path) for path in files}


@contextmanager
def new_site(servers: Servers | None) -> Iterator[Site]:
    with tempfile.TemporaryDirectory(prefix="tiercel-trial-") as folder:
        site = Site(Path(folder), servers)
        try:
            yield site
        finally:
            site.stop()


@contextmanager
def servers_for(database: str) -> Iterator[Servers | None]:
    """PostgreSQL waits for the disk here, as it does in use."""
    with ExitStack() as stack:
        if database == "sqlite":
            yield None
        else:
            yield Servers(stack.enter_context(PostgreSQL(fsync="on")), stack.enter_context(Redis()))


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("--database", choices=["sqlite", "postgresql"], default="sqlite")
    return parser


def wait_for(condition: Callable[[], Any], seconds: float = 180, every: float = 0.05) -> Any:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Nothing came of {seconds} s of waiting.")
        time.sleep(every)
    return found
