"""Whether statistics are right at once after decisions and a removal, by a recount."""

import random
import statistics
import time

import click
from django.db.models import Count, F, Sum

from corpus.models import Collection, Hold, Recording, Segment, User
from corpus.removal import upholding
from corpus.removal.finishing import finish
from corpus.statistics.census import Census
from corpus.statistics.scope import Scope
from corpus.tallies.recount import miscounts
from review import desk, editing

_DECISIONS = 20


def try_changes(admin: User, seed: int) -> None:
    chance = random.Random(seed)
    usable = Recording.objects.filter(exclusion="", access="open", rest_reason="between")
    *decided, removed = chance.sample(
        list(usable.order_by("pk").values_list("pk", flat=True)), _DECISIONS + 1
    )

    def ready() -> int:
        return int(Census(admin, Scope()).totals["segments"])

    times = []
    for pk in decided:
        before, started = ready(), time.perf_counter()
        with desk.acting(admin, "Rejected") as action:
            editing.decide_segment(
                action, Segment.objects.filter(recording=pk, reason="ready")[0], False
            )
        times.append(1000 * (time.perf_counter() - started))
        _require(ready() == before - 1, "A decision did not show at once.")
    click.echo(
        f"{_DECISIONS} decisions each showed at once: median {statistics.median(times):.0f} ms"
    )

    recording = Recording.objects.get(pk=removed)
    expected = ready() - recording.segments.filter(reason="ready").count()
    started = time.perf_counter()
    upholding.uphold(
        [Hold(collection=recording.session.collection, recording=recording)],
        "A trial",
        admin,
        by_job=False,
    )
    click.echo(f"A removal was upheld in {time.perf_counter() - started:.1f} s")
    _require(ready() == expected, "The removal did not show at once.")

    started = time.perf_counter()
    finish()
    click.echo(f"Erasing it took {time.perf_counter() - started:.1f} s more")

    touched = Collection.objects.filter(sessions__recordings__in=[*decided, removed]).distinct()
    _require(not any(map(miscounts, touched)), "A recount differs.")
    _recount_everything(admin)
    click.echo(f"A recount agrees: all of {len(touched)} collections, and every language's hours")


def _recount_everything(admin: User) -> None:
    ready = Segment.objects.filter(reason="ready", recording__access="open").exclude(
        recording__quality__in=["review", "reject"]
    )
    places = ready.values_list("recording__language__code", "subset", "recording__session__split")
    counted = places.annotate(ms=Sum(F("end_ms") - F("start_ms")), count=Count("pk"))
    _require(set(counted) == set(Census(admin, Scope()).places), "The whole recount differs.")


def _require(is_right: bool, fault: str) -> None:
    if not is_right:
        raise click.ClickException(fault)
