"""Generated rows with no audio, as many as the published corpus has."""

import re

from benchmarks.servers import PostgreSQL
from benchmarks.speed.bench import Bench
from benchmarks.speed.homes import Home
from benchmarks.speed.registry import API, LIBRARY, PAGE, Target, Timing, Timings, case
from benchmarks.speed.timing import Took, median_of

_SEGMENTS = 23_200_000  # at a scale of 1
_P95 = re.compile(r"^\| (.+?) \| \d+ \| (\d+) \| \d+ \| (\d+)", re.MULTILINE)
_ERASING = re.compile(r"Erasing it took ([\d.]+) s")
_SEARCHES = {
    "everything": "",
    "a language": "language=lengua 699",
    "a place and year": "place=sao teaa&year=1990s",
    "nothing found": "place=nowhere",
}


@case(_SEGMENTS / 10, "segments", slow=True)
def paper_sqlite(bench: Bench, segments: float) -> Timings:
    with bench.folder() as folder:
        yield from _exploring(Home(folder), segments, "SQLite")


@case(_SEGMENTS, "segments", slow=True)
def paper_postgresql(bench: Bench, segments: float) -> Timings:
    """It needs PostgreSQL's programs, and 12 GB in the folder for temporary files."""
    with bench.folder() as folder, PostgreSQL(shared_buffers="2GB") as server:
        home = Home(folder)
        home.environment["DATABASE_URL"] = server.new_database()
        yield from _exploring(home, segments, "PostgreSQL")


@case(70_000, "sessions", slow=True)
def catalogue(bench: Bench, sessions: float) -> Timings:
    with bench.folder() as folder:
        home = Home(folder)
        home.python("benchmarks.inputs.catalogue", max(100, round(sessions)))

        with home.served() as site:
            took = site.download("/removal/catalogue/")[0]
            yield Timing("Public catalogue: first search, which indexes it", PAGE, took)

            for what, query in _SEARCHES.items():
                path = f"/removal/catalogue/?{query}"
                took = median_of(5, lambda: site.download(path)[0])  # noqa: B023
                yield Timing(f"Public catalogue: {what}", PAGE, took)
            yield Timing(
                "Search for a removal's scope", API, site.download("/api/v1/scopes/?q=x")[0]
            )


def _exploring(home: Home, segments: float, database: str) -> Timings:
    home.python("benchmarks.paper", "--scale", segments / _SEGMENTS)

    for name, p95, most in _P95.findall(home.python("benchmarks.paper.exploring").output):
        interface = API if name.startswith("API") else PAGE
        what, target = f"{database}, p95: {name.removeprefix('API: ')}", Target(int(most) / 1000)
        yield Timing(what, interface, Took(int(p95) / 1000), None, target)

    ours, theirs = (
        home.python("benchmarks.paper.exploring_peer", "--side", side)
        for side in ("Tiercel", "pandas, Parquet")
    )
    what = f"{database}: from a cold start, statistics twice and a search"
    yield Timing(what, PAGE, ours, ("pandas, on Parquet", theirs))

    [seconds] = _ERASING.findall(home.python("benchmarks.paper.exploring", "--changes").output)
    yield Timing(f"{database}: erase a recording", LIBRARY, Took(float(seconds)))
