"""Every page and API address that answers a GET, found from the table of routes.

Each is opened on a home of many short recordings and on one of a few long ones, and the slower
counts. A page's weight is all that Chromium fetches for it with an empty cache.
"""

import json
import re
from dataclasses import replace

from benchmarks.speed.bench import Bench
from benchmarks.speed.browser import chromium, weight_of
from benchmarks.speed.homes import Site
from benchmarks.speed.registry import API, PAGE, Target, Timing, Timings, Untimed, case
from benchmarks.speed.timing import Took, median_of, require

_PAGE, _SEARCH = Target(seconds=0.1), Target(seconds=0.2)
_SESSIONS_AN_HOUR = 500
_REPEATS = 3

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


@case(10_000, "sessions, or an hour for each 500")
def pages(bench: Bench, count: float) -> Timings:
    homes = [bench.sessions(count), bench.corpus(count / _SESSIONS_AN_HOUR)]
    listing = homes[0].home.python("benchmarks.speed.routes")
    routes = [*json.loads(listing.output), *_SEARCHES]

    slowest: dict[str, Timing] = {}
    missed = set[str]()
    for built in homes:
        with built.home.served() as site:
            paths = _reachable(site, routes, missed)
            least = "`/api/v1/me/`", _visit(site, "/api/v1/me/")[0]

            slower = {}
            for route, path in paths.items():
                took, size = _visit(site, path)
                if route not in slowest or took.seconds > slowest[route].took.seconds:
                    interface = API if route.startswith("/api/") else PAGE
                    target = _SEARCH if "?q=" in path else _PAGE
                    slower[route] = Timing(f"`{route}`", interface, took, least, target, size)

            slowest |= _weighed(site, slower, paths) if bench.is_larger else slower

    yield from slowest.values()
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


def _weighed(site: Site, timings: dict[str, Timing], paths: dict[str, str]) -> dict[str, Timing]:
    weighed = dict(timings)
    with chromium(site) as tab:
        for route, timing in timings.items():
            if timing.interface == PAGE and _is_html(site, paths[route]):
                tab.goto(site.address(paths[route]))
                weighed[route] = replace(timing, sent_bytes=weight_of(tab))
    return weighed


def _is_html(site: Site, path: str) -> bool:
    return "html" in site.send("GET", path).headers.get("Content-Type", "")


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


def _visit(site: Site, path: str) -> tuple[Took, int]:
    sizes = []

    def once() -> Took:
        took, size = site.download(path)
        sizes.append(size)
        return took

    return median_of(_REPEATS, once), sizes[-1]
