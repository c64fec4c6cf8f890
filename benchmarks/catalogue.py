"""Time the public catalogue and a steward's search, on made-up rows in a home of their own."""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial

from tiercel.startup import open_home

SEARCHES = {
    "everything": {},
    "a language": {"language": "lengua 699"},
    "a place and year": {"place": "sao teaa", "year": "1990s"},
    "a year": {"year": "2010"},
    "nothing found": {"place": "nowhere"},
}


def fill(sessions: int) -> None:
    """A hundred sessions to a collection, and ten recordings to seven sessions."""
    from corpus.models import Archive, Collection, Recording, Session, SourceFile
    from review.requests.models import PublicCatalogue

    chance = random.Random(0)
    archive = Archive.objects.create(path="archive", catalogued="first")
    collections = Collection.objects.bulk_create(
        Collection(archive=archive, name=f"c{n}", public_name=f"c{n}", private_names=["Ana Ruiz"])
        for n in range(sessions // 100)
    )
    PublicCatalogue.objects.bulk_create(
        PublicCatalogue(collection=one, extent="releasable") for one in collections
    )
    events = Session.objects.bulk_create(
        Session(archive=archive, key=str(n), name=f"s{n}", collection=collections[n // 100])
        for n in range(len(collections) * 100)
    )
    files = SourceFile.objects.bulk_create(
        SourceFile(archive=archive, path=f"field/récit_{n}.wav", size=0, mtime_ns=0)
        for n in range(len(events) * 10 // 7)
    )
    Recording.objects.bulk_create(
        Recording(
            archive=archive,
            key=str(n),
            session=events[n * 7 // 10],
            file=file,
            duration_ms=600_000,
            language_name=f"Léngua {n * 7 // 1000}",
            language_count=2,
            language_from_flag=False,
            access="open",
            licence="CC0",
            fields={
                "place": f"São {_name(n // 20)}, Amazonas",
                "year": str(chance.randrange(1970, 2025)),
                "speakers": "Ana Ruiz",
            },
        )
        for n, file in enumerate(files)
    )


def _name(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "bakitumepo"))


def report(label: str, action: Callable[[], object], times: int = 5) -> None:
    def timed() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    print(f"{label}: {1000 * statistics.median(timed() for _ in range(times)):,.0f} ms")


def measure(sessions: int) -> None:
    open_home()
    fill(sessions)

    from django.test import Client

    from corpus.models import Archive, Collection
    from review.requests import finding

    page = partial(Client(SERVER_NAME="localhost").get, "/removal/catalogue/")
    report("First search, which indexes every collection", page, times=1)
    Archive.objects.update(catalogued="second")
    report("First search after a build", page, times=1)
    for label, query in SEARCHES.items():
        report(f"Search for {label}", partial(page, query))
    report(
        "An admin's search for a scope", partial(finding.candidates, Collection.objects.all(), "x")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=70_000)
    sessions = parser.parse_args().sessions
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["TIERCEL_HOME"] = home
        measure(sessions)


if __name__ == "__main__":
    main()
