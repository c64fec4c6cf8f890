"""Time pages, searches and the API on a home that `benchmarks.paper` filled.

    python -m benchmarks.paper.exploring [--visits 40] [--seed 1] [--only NAME]
        [--queries] [--changes]

Requests go over HTTP to `tiercel serve`, one at a time, as an admin and as someone with a role on
forty collections. No address is asked for ahead of its timing.
"""

import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
import requests

from tiercel.startup import open_home

if TYPE_CHECKING:
    from corpus.models import User


@click.command()
@click.option("--visits", default=40, help="Of each kind.")
@click.option("--seed", default=1)
@click.option("--only", default="", help="Kinds whose name matches this.")
@click.option("--queries", is_flag=True, help="List each kind's queries instead.")
@click.option("--changes", is_flag=True, help="Make decisions and a removal, and recount, instead.")
def main(visits: int, seed: int, only: str, queries: bool, changes: bool) -> None:
    open_home()

    from benchmarks.paper.changes import try_changes
    from benchmarks.paper.visits import Visits

    admin, member = _users()
    if changes:
        try_changes(admin, seed)
        return

    kinds = {user: Visits(user, seed).kinds() for user in (admin, member)}
    names = [name for name in kinds[admin] if re.search(only, name)]
    if queries:
        for name in names:
            _list_queries(name, admin, kinds[admin][name][1]())
        return

    with _serving() as site:
        sessions = {user: _signed_in(user) for user in kinds}
        for path in (
            "/statistics/?language=und",
            "/search/?q=warm&language=und",
            "/api/v1/statistics/?language=und",
        ):
            sessions[admin].get(site + path)  # loads the code

        click.echo("| Page | Median | p95 | Slowest | Target |\n|---|---|---|---|---|")
        for name in names:
            users = [member if number % 4 == 3 else admin for number in range(visits)]
            paths = [(user, kinds[user][name][1]()) for user in users]
            timed = sorted((_timed(sessions[user], site + path), path) for user, path in paths)
            times = [ms for ms, _ in timed]

            p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
            target = kinds[admin][name][0]
            cells = " | ".join(f"{ms:.0f}" for ms in (statistics.median(times), p95, times[-1]))
            missed = f" missed: {timed[-1][1]}" if p95 > target else ""
            click.echo(f"| {name} | {cells} | {target}{missed} |")


def _users() -> tuple["User", "User"]:
    from corpus.models import Collection, Grant, User

    admin, _ = User.objects.get_or_create(username="owner", is_superuser=True)
    member, is_new = User.objects.get_or_create(username="member")
    if is_new:
        theirs = random.Random(0).sample(list(Collection.objects.order_by("pk")), 40)
        Grant.objects.bulk_create(
            Grant(user=member, collection=one, role=Grant.Role.REVIEWER) for one in theirs
        )
    return admin, member


@contextmanager
def _serving() -> Iterator[str]:
    command = [
        sys.executable,
        "-c",
        "from tiercel.cli import main; main()",
        "serve",
        "--no-open",
        "--port",
        "0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stdout or () if line.startswith("http")).partition(
                "/sign-in"
            )[0]
        finally:
            server.terminate()


def _signed_in(user: "User") -> requests.Session:
    from django.test import Client

    client, session = Client(), requests.Session()
    client.force_login(user)
    session.cookies.update({name: morsel.value for name, morsel in client.cookies.items()})
    return session


def _timed(session: requests.Session, address: str) -> float:
    started = time.perf_counter()
    response = session.get(address, allow_redirects=False)
    if response.status_code != 200 or "was stopped after" in response.text:
        raise click.ClickException(f"{address} answered {response.status_code}, or was stopped.")
    return 1000 * (time.perf_counter() - started)


def _list_queries(name: str, user: "User", path: str) -> None:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    with CaptureQueriesContext(connection) as captured:
        client.get(path)

    tables = Counter(
        match[1] for one in captured if (match := re.search(r'FROM "\w+?_(\w+)"', one["sql"]))
    )
    listed = ", ".join(
        table + (f" ×{count}" if count > 1 else "") for table, count in tables.items()
    )
    click.echo(f"| {name} | {len(captured)} | {listed} |")


if __name__ == "__main__":
    main()
