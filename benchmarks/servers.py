"""Private PostgreSQL and Redis servers, from the programs on this computer, for tests and trials.

Each listens on a free loopback port, behind a password of its own.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil
import psycopg
import redis

_START_SECONDS = 120


class Server(ABC):
    """It runs inside a `with` block, and its folder is deleted afterwards."""

    _STOP = signal.SIGTERM

    def __init__(self) -> None:
        self.port, self.password = free_port(), secrets.token_hex(12)

        # PostgreSQL refuses to run as root.
        self._user: dict[str, Any] = {"user": "nobody"} if os.getuid() == 0 else {}

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="tiercel-server-"))
        if self._user:
            shutil.chown(self.folder, **self._user)
        self._prepare()
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.send_signal(self._STOP)
        self._process.wait()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        log_file = self.folder / "log"
        with log_file.open("ab") as log:
            self._process = subprocess.Popen(
                self._command(), cwd=self.folder, stdout=log, stderr=log, **self._user
            )

        deadline = time.monotonic() + _START_SECONDS
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{log_file.read_text()}")
            time.sleep(0.05)

    def kill(self) -> None:
        """All of its processes, with no chance to tidy up."""
        if self._process.poll() is not None:
            return

        self._process.send_signal(signal.SIGSTOP)  # so that it starts no more of them
        children = psutil.Process(self._process.pid).children(recursive=True)
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        self._process.kill()
        self._process.wait()
        psutil.wait_procs(children, timeout=0.5)

    @abstractmethod
    def _prepare(self) -> None: ...

    @abstractmethod
    def _command(self) -> list[str]: ...

    @abstractmethod
    def _answers(self) -> bool: ...


class PostgreSQL(Server):
    """Its locale is English, as most are, so that code which leans on the locale is found out."""

    _STOP = signal.SIGQUIT  # it saves nothing, but gives back its shared memory

    def __init__(self, **parameters: str) -> None:
        """`parameters` are the server's own. By default it never waits for the disk."""
        super().__init__()
        self._parameters = {"fsync": "off", "unix_socket_directories": ""} | parameters

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://tiercel:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        """The URL of an empty one."""
        name = f"tiercel_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _prepare(self) -> None:
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        options = "-D data -U tiercel --pwfile password -A scram-sha-256 --no-sync -E UTF8"
        locale = "--locale C --locale-provider icu --icu-locale en"
        subprocess.run(
            [_program("initdb", "postgresql"), *options.split(), *locale.split()],
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
            **self._user,
        )

    def _command(self) -> list[str]:
        parameters = [f"--{name}={value}" for name, value in self._parameters.items()]
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port)]
        return [_program("postgres", "postgresql"), *place, *parameters]

    def _answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True
        return False


class Redis(Server):
    def url(self) -> str:
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def _prepare(self) -> None:
        lines = ["bind 127.0.0.1", f"port {self.port}", f"requirepass {self.password}", 'save ""']
        (self.folder / "redis.conf").write_text("\n".join(lines))
        (self.folder / "redis.conf").chmod(0o644)

    def _command(self) -> list[str]:
        return [_program("redis-server", "redis-server"), "redis.conf"]

    def _answers(self) -> bool:
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url()) as client:
            return bool(client.ping())
        return False


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _program(name: str, package: str) -> str:
    """Debian keeps PostgreSQL's programs off the path."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = shutil.which(name) or (debian and str(debian[-1]))
    if not found:
        raise RuntimeError(
            f"{name} is not installed. On Debian or Ubuntu: apt-get install {package}. "
            "Elsewhere, put it on the path."
        )
    return found
