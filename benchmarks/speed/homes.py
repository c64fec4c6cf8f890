"""A Tiercel of a benchmark's own, reached only as its users reach it."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import psutil
import pyarrow.parquet as pq
import requests

from benchmarks.speed.timing import TIERCEL, Took, clocked, family, require, run
from corpus.home import models_folder

_OUTSIDE = {"DATABASE_URL", "CELERY_BROKER_URL", "TIERCEL_PUBLIC_URL", "EMAIL_URL"}
_CSRF_TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="(\w+)"')
_POLL_SECONDS = 0.1
_LONGEST_WAIT_SECONDS = 1800


class Home:
    def __init__(self, parent: Path) -> None:
        self.folder, self.release = parent / "home", parent / "release"
        self.environment = {name: os.environ[name] for name in os.environ.keys() - _OUTSIDE}
        self.environment["TIERCEL_HOME"] = str(self.folder)
        self.environment["TIERCEL_MODELS"] = str(models_folder())

    def tiercel(self, *arguments: object) -> Took:
        return run(TIERCEL, *arguments, environment=self.environment)

    def python(self, module: str, *arguments: object) -> Took:
        return run(sys.executable, "-m", module, *arguments, environment=self.environment)

    def build(self, archive: Path, *options: str) -> Took:
        return self.tiercel("build", archive, "--out", self.release, *options)

    @contextmanager
    def served(self, verb: str = "serve") -> Iterator["Site"]:
        command = [str(TIERCEL), verb, "--port", "0", "--no-open"]
        with subprocess.Popen(
            command,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if verb == "demo" else None,
            text=True,
        ) as server:
            try:
                links = (line.strip() for line in server.stdout or () if line.startswith("http"))
                require(link := next(links, ""), f"`tiercel {verb}` gave no link.")
                yield Site(link, server.pid)
            finally:
                server.terminate()


class Site:
    """A running server, with its owner signed in."""

    def __init__(self, link: str, pid: int) -> None:
        self.link, self._pid = link, pid
        self.session = requests.Session()
        self.session.trust_env = False  # no proxy
        self.send("GET", link)

    def address(self, path: str) -> str:
        return urljoin(self.link, path)

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        if method != "GET" and "X-CSRFToken" not in self.session.headers:
            form = self.send("GET", "/tokens/").text
            self.session.headers["X-CSRFToken"] = _CSRF_TOKEN.findall(form)[0]

        answer = self.session.request(method, self.address(path), **options)
        if not answer.ok:
            require(False, f"{method} {path} answered {answer.status_code}: {answer.text[:300]}")
        return answer

    def api(self, path: str, body: object = None) -> Any:
        """A POST if there is a body."""
        answer = self.send("GET" if body is None else "POST", f"/api/v1{path}", json=body)
        return answer.json() if answer.content else None

    def download(self, path: str) -> tuple[Took, int]:
        """With the bytes that were sent."""
        sizes: list[int] = []

        def fetch() -> None:
            with self.send("GET", path, stream=True) as answer:
                sizes.extend(map(len, answer.raw.stream(1 << 20, decode_content=False)))

        return self.timed(fetch, has_workers=False), sum(sizes)

    def timed(self, work: Callable[[], object], has_workers: bool = True) -> Took:
        """With the server's processor time. Looking for its workers takes longer than a page."""
        before = self._spent(has_workers)
        return Took(clocked(work).seconds, self._spent(has_workers) - before)

    def wait_until(self, is_done: Callable[[], object]) -> None:
        deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
        while not is_done():
            require(time.monotonic() < deadline, "The server never finished.")
            time.sleep(_POLL_SECONDS)

    def wait_for_builds(self) -> None:
        self.wait_until(lambda: not self.api("/builds/?state=running")["results"])

    def build(self, path: str = "/api/v1/archives/1/builds/") -> Took:
        def to_the_end() -> None:
            self.send("POST", path)
            self.wait_for_builds()

        return self.timed(to_the_end)

    def answer(self, item: str, **answer: object) -> None:
        seen = self.api(f"/review/{item}/")["seen"]
        self.api(f"/review/{item}/answer/", {"seen": seen, **answer})

    def hold(self, name: str) -> int:
        """Enter a request to remove the recording of that name, and give the request's id."""
        offered = self.api(f"/scopes/?q={name}")["results"]
        scope = next(one["scope"] for one in offered if one["kind"].lower() == "recording")
        request = int(self.api("/requests/", {"description": "A song"})["id"])
        self.api(f"/requests/{request}/holds/", {"scope": scope})
        return request

    def _spent(self, has_workers: bool) -> float:
        seconds = 0.0
        for process in family(self._pid) if has_workers else [psutil.Process(self._pid)]:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
        return seconds


def clips_in(folder: Path) -> int:
    """In a release of Parquet, or in a script's shards."""
    shards = [path for path in folder.rglob("*.parquet") if "audio" in pq.read_schema(path).names]
    return sum(pq.read_metadata(path).num_rows for path in shards)
