"""Every page and API address that answers a GET, found from the table of routes.

Each is opened on a home of many short recordings and on one of a few long ones, and the slower
counts. A page's weight is all that Chromium fetches for it with an empty cache.
"""

import json
import re
from collections.abc import Iterable
from contextlib import ExitStack
from typing import NamedTuple

from benchmarks.speed.bench import CORPUS_HOURS, Bench
from benchmarks.speed.browser import chromium, weight_of
from benchmarks.speed.homes import Site
from benchmarks.speed.registry import API, PAGE, Target, Timing, Timings, Untimed, case
from benchmarks.speed.timing import Took, require

_SESSIONS = 10_000
_PAGE, _SEARCH = Target(seconds=0.1), Target(seconds=0.2)
_NEAR_SECONDS = 0.04
_LEAST = "/api/v1/me/"

# What an address needs besides its route.
_QUERIES = {"/audio": "?start=0&end=2000", "/audio/": "?start=0&end=2000", "/scopes/": "?q=1"}
_SEARCHES = ["/search/?q=wa", "/search/?q=ngá&mode=substring", "/api/v1/segments/?q=wa"]
_VALUES = {
    "pk": "1",
    "code": "mdw",
    "queue": "segments",
    "table": "languages",
    "/statistics/<name>": "languages",
    "/families/<name>": "Atlantic-Congo",
    "/review/<name>": "segments",
    "/source-quality/<name>": "recordings",
}


class _Visit(NamedTuple):
    site: Site
    path: str
    took: Took
    size: int


@case(_SESSIONS, "sessions")
def pages(bench: Bench, count: float) -> Timings:
    homes = [bench.sessions(count), bench.corpus(count * CORPUS_HOURS / _SESSIONS)]
    listing = homes[0].home.python("benchmarks.speed.routes")
    routes = [*json.loads(listing.output), *_SEARCHES]

    slowest: dict[str, _Visit] = {}
    missed = set[str]()
    with ExitStack() as servers:
        sites = [servers.enter_context(built.home.served()) for built in homes]
        for site in sites:
            for route, path in _reachable(site, routes, missed).items():
                visit = _visit(site, path)
                if route not in slowest or visit.took.seconds > slowest[route].took.seconds:
                    slowest[route] = visit

        least = f"`{_LEAST}`", slowest[_LEAST].took
        weights = _weights(sites, slowest.values()) if bench.is_larger else {}

    for route, visit in slowest.items():
        interface = API if route.startswith("/api/") else PAGE
        target = _SEARCH if "?q=" in visit.path else _PAGE
        sent = weights.get(visit.path, visit.size)
        yield Timing(f"`{route}`", interface, visit.took, least, target, sent)

    unseen = ", ".join(f"`{route}`" for route in sorted(missed - slowest.keys()))
    yield Untimed(f"addresses that need a token, or something that these homes lack: {unseen}")


def _reachable(site: Site, routes: list[str], missed: set[str]) -> dict[str, str]:
    """A path for each route that answers. Asking for it loads its code."""
    values = _VALUES | {"slug": _prepare(site)}
    paths = {}
    for route in routes:
        path = _filled(route, values)
        status = site.session.get(site.address(path)).status_code if path else 404
        require(status != 500, f"{path} answered 500.")
        if status == 200:
            paths[route] = path
        elif status != 405:
            missed.add(route)
    return paths


def _prepare(site: Site) -> str:
    """Give the review and request pages something to show. The result is a waiting item's slug."""
    segments = site.api("/segments/?limit=20")["results"]
    site.api("/segments/send-to-review/", {"segment_ids": [one["id"] for one in segments]})
    site.api("/requests/", {"description": "A song"})
    return str(segments[0]["item"].partition("/")[2])


def _filled(route: str, values: dict[str, str]) -> str:
    """Nothing, if the route needs a value that there is none for."""
    path = route
    for name, value in values.items():
        whole = name if name.startswith("/") else f"<{name}>"
        path = path.replace(whole, re.sub("<.*>", value, whole))
    query = next((own for end, own in _QUERIES.items() if path.endswith(end)), "")
    return "" if "<" in path else path + query


def _visit(site: Site, path: str) -> _Visit:
    """One that is anywhere near its target gets the median of three."""
    tries = [site.download(path)]
    if tries[0][0].seconds > _NEAR_SECONDS:
        tries += [site.download(path), site.download(path)]

    tries.sort(key=lambda one: one[0].seconds)
    return _Visit(site, path, *tries[len(tries) // 2])


def _weights(sites: list[Site], visits: Iterable[_Visit]) -> dict[str, int]:
    """By path, of those that are HTML."""
    weights = {}
    with chromium(*sites) as tab:
        for site, path, *_ in visits:
            if not path.startswith("/api/") and _is_html(site, path):
                tab.goto(site.address(path))
                weights[path] = weight_of(tab)
    return weights


def _is_html(site: Site, path: str) -> bool:
    return "html" in site.send("GET", path).headers.get("Content-Type", "")
