"""Kill workers, the web process, the broker or the database during builds, and compare releases.

    python -m benchmarks.trials.kills [FOLDER] [--database postgresql] [--builds 50]

FOLDER is an archive, by default the demo's. Each kill is a SIGKILL, and what was killed is started
again as a service manager would. SQLite has no server: there the broker loses all its messages, and
the database goes with every process that has it open.
"""

import os
import signal
import sqlite3
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import psutil

from benchmarks.servers import Server
from benchmarks.trials.site import (
    SAMPLE,
    Process,
    Servers,
    Site,
    new_site,
    parser_for,
    servers_for,
    wait_for,
)

VICTIMS = ("worker", "web", "broker", "database")

_MOST_KILLS = 3
_MOST_DOWN_SECONDS = 2


@dataclass(frozen=True)
class Result:
    outcome: str
    release: dict[str, str]
    jobs: int
    killed: list[str]  # while the build was running


class Deployment:
    """A laptop's one command, or a server's web process and two worker services."""

    def __init__(self, site: Site, random: Random) -> None:
        self.site, self.random = site, random
        self.web = self._start_web()
        self.services = [self._start_service() for _ in range(2 if site.servers else 0)]

    def worker(self) -> None:
        """One process, busy if any is. On a server it may be a whole service."""
        if self.services and self.random.random() < 0.3:
            self.site.kill(self.services.pop(0))
            self.services.append(self._start_service())
            return

        busy = "SELECT pid FROM corpus_worker WHERE id IN (SELECT worker_id FROM corpus_job)"
        pids = {pid for [pid] in self.site.query(busy)}
        own = [child for child in self._workers() if child in pids] or self._workers()
        with suppress(ProcessLookupError):
            os.kill(self.random.choice(own), signal.SIGKILL)

    def web_process(self) -> None:
        self.web.kill()  # its workers are left to notice
        self.web.wait()
        self.web = self._start_web()

    def broker(self) -> None:
        if self.site.servers:
            self._restart(self.site.servers.broker)
        else:
            with closing(sqlite3.connect(self.site.home / "broker.sqlite3", timeout=60)) as file:
                file.executescript("DELETE FROM kombu_message")

    def database(self) -> None:
        if self.site.servers:
            self._restart(self.site.servers.database)
        else:
            self.site.kill(self.web)
            self.web = self._start_web()

    def _restart(self, server: Server) -> None:
        server.kill()
        time.sleep(self.random.uniform(0, _MOST_DOWN_SECONDS))
        server.start()

    def _workers(self) -> list[int]:
        parents = [psutil.Process(one.pid) for one in self.services or [self.web]]
        children = wait_for(lambda: [child for one in parents for child in one.children()])
        return [child.pid for child in children]

    def _start_web(self) -> Process:
        workers = ["--no-workers"] if self.site.servers else ["--workers", "2", "--device", "cpu"]
        return self.site.start("serve", "--port", 0, "--no-open", *workers)

    def _start_service(self) -> Process:
        return self.site.start("worker", "--workers", 1, "--device", "cpu")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("archive", type=Path, nargs="?", default=SAMPLE, metavar="FOLDER")
    parser.add_argument("--builds", type=int, default=50)
    parser.add_argument("--only", default="", choices=["", "labelled"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    archive, same, killed = options.archive.resolve(), 0, Counter[str]()
    with servers_for(options.database) as servers:
        expected = build(servers, archive, options.only, [], Random())
        print(
            f"Undisturbed: {expected.outcome}, {len(expected.release)} files, {expected.jobs} jobs"
        )

        for number in range(options.seed, options.seed + options.builds):
            random = Random(number)
            moments = sorted(random.sample(range(1, expected.jobs), random.randint(1, _MOST_KILLS)))
            kills = [(moment, random.choice(VICTIMS)) for moment in moments]
            result = build(servers, archive, options.only, kills, random)

            is_same = (result.outcome, result.release) == ("released", expected.release)
            same, killed = same + is_same, killed + Counter(result.killed)
            files = sorted({path for path, _ in result.release.items() ^ expected.release.items()})
            verdict = "the same" if is_same else f"DIFFERENT ({result.outcome}: {files})"
            print(
                f"{number:3}  {verdict}  {', '.join(result.killed) or 'none in time'}", flush=True
            )

    print(f"{same} of {options.builds} releases were the same. Kills: {dict(killed)}")
    sys.exit(same != options.builds)


def build(
    servers: Servers | None,
    archive: Path,
    only: str,
    kills: Sequence[tuple[int, str]],
    random: Random,
) -> Result:
    """Each kill comes a moment after the build has finished that many jobs."""
    with new_site(servers) as site:
        site.call("start_build", archive, site.out, only)
        running = Deployment(site, random)
        kill = {
            "worker": running.worker,
            "web": running.web_process,
            "broker": running.broker,
            "database": running.database,
        }

        killed = []
        for moment, victim in kills:
            wait_for(partial(_has_reached, site, moment))
            time.sleep(random.uniform(0, 0.05))
            if not site.outcome():
                kill[victim]()
                killed.append(victim)

        outcome = wait_for(site.outcome, every=0.2)
        return Result(outcome, site.release(), _jobs_done(site), killed)


def _jobs_done(site: Site) -> int:
    return len(site.query("SELECT id FROM corpus_job WHERE state = 'done'"))


def _has_reached(site: Site, jobs: int) -> bool:
    return _jobs_done(site) >= jobs or bool(site.outcome())


if __name__ == "__main__":
    main()
