"""Moving recordings' totals into and out of tallies, in the transaction that changes them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache
from itertools import zip_longest
from operator import add, sub
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from corpus.flags.counting import move_flags
from corpus.gates import Standing, with_bar
from corpus.models import Recording, Tally, Total
from corpus.pipeline import histograms
from corpus.pipeline.splits import MULTI
from corpus.rows import in_pieces, insert, overwrite
from corpus.tallies.of_releases import follow_moves

PLACE = ("session__collection", "language__code", "language_count", "domain", *Standing._fields)


class Key(NamedTuple):
    collection_id: int
    language: str
    domain: str
    split: str
    subset: str
    reason: str
    outcome: str


class Sum(NamedTuple):
    """A total, before it has a tally."""

    subset: str
    reason: str
    ms: int
    segments: int
    clip_ms: int
    bins: int
    histogram: bytes


@lru_cache(maxsize=1024)
def key_of(place: tuple[Any, ...], subset: str, reason: str) -> Key:
    """`place` holds a recording's PLACE."""
    collection_id, code, languages, domain, *rest = place
    standing = Standing(*rest)
    split = standing.session__split if code else MULTI
    language = code or ("mul" if languages > 1 else "und")
    return Key(
        collection_id, language, domain, split, subset, reason, standing.outcome(subset, reason)
    )


@transaction.atomic(savepoint=False)
def replace_totals(new: dict[int, list[Sum]]) -> None:
    """By recording id."""
    places = _places().filter(pk__in=new)
    _replace({row[0]: row[1:] for row in places}, new, _stored(new.keys()))


@transaction.atomic(savepoint=False)
def retally(recordings: QuerySet[Recording]) -> None:
    """Call it when anything in their PLACE may have changed."""
    tallied = with_bar(recordings).filter(totals__tally__isnull=False)
    columns = ("pk", *PLACE, *(f"totals__tally__{name}" for name in Key._fields))

    moved, left = {}, set()
    for row in tallied.values_list(*columns).iterator():
        place, key = row[1 : len(PLACE) + 1], Key._make(row[len(PLACE) + 1 :])
        if key != key_of(place, key.subset, key.reason):
            moved[row[0]] = place
        if key.collection_id != place[0]:
            left.add(key.collection_id)

    if left:
        follow_moves(left)
    move_flags(moved)

    for ids in in_pieces(sorted(moved)):
        stored = _stored(ids)
        sums = {pk: [one for _, one in stored[pk]] for pk in ids}
        _replace({pk: moved[pk] for pk in ids}, sums, stored)


@cache
def _places() -> QuerySet[Any]:
    """Putting the gate together takes longer than running it."""
    return with_bar(Recording.objects.all()).values_list("pk", *PLACE)


def _replace(
    places: Mapping[int, tuple[Any, ...]],
    new: Mapping[int, list[Sum]],
    stored: Mapping[int, list[tuple[Key, Sum]]],
) -> None:
    keyed = {
        pk: [(key_of(place, one.subset, one.reason), one) for one in new[pk]]
        for pk, place in places.items()
    }
    changed = [pk for pk in keyed if keyed[pk] != stored[pk]]
    if not changed:
        return

    changes: dict[Key, list[int]] = defaultdict(lambda: [0] * (len(Tally.SUMS) + histograms.SIZE))
    for totals, operation in ((stored, sub), (keyed, add)):
        for key, counts in _contributions(totals[pk] for pk in changed).items():
            changes[key][: len(counts)] = map(operation, changes[key], counts)

    Total.objects.filter(recording__in=changed).delete()
    ids = _apply(changes)
    rows = [(pk, ids[key], *one) for pk in changed for key, one in keyed[pk]]
    insert(Total, ("recording", "tally", *Sum._fields), rows)


def _stored(recording_ids: Collection[int]) -> dict[int, list[tuple[Key, Sum]]]:
    totals = Total.objects.filter(recording__in=recording_ids, tally__isnull=False).order_by("pk")
    columns = ("recording", *(f"tally__{name}" for name in Key._fields), *Sum._fields)

    found = defaultdict(list)
    for pk, *row, histogram in totals.values_list(*columns):
        total = Sum._make([*row[len(Key._fields) :], bytes(histogram)])
        found[pk].append((Key(*row[: len(Key._fields)]), total))
    return found


def _contributions(recordings: Iterable[list[tuple[Key, Sum]]]) -> dict[Key, list[int]]:
    """What their totals add to each tally: its SUMS, then its histogram if it has one."""
    rows = defaultdict(list)
    for totals in recordings:
        outcomes: set[str] = set()
        for key, one in totals:
            counts = (one.ms, one.clip_ms, one.segments, not outcomes, key.outcome not in outcomes)
            spread = histograms.unpacked(one.histogram) if one.histogram else ()
            rows[key].append((*counts, *spread))
            outcomes.add(key.outcome)
    return {key: list(map(sum, zip_longest(*own, fillvalue=0))) for key, own in rows.items()}


def _apply(changes: dict[Key, list[int]]) -> dict[Key, int]:
    """Returns the id of each tally."""
    near = Tally.objects.filter(release=None, collection__in={key.collection_id for key in changes})
    stored = {Key(*(getattr(one, name) for name in Key._fields)): one for one in near}

    tallies = {key: stored.get(key) or Tally(**key._asdict()) for key in changes}
    for key, tally in tallies.items():
        before = [
            *(getattr(tally, name) for name in Tally.SUMS),
            *histograms.unpacked(tally.histogram),
        ]
        after = list(map(add, before, changes[key]))
        for name, value in zip(Tally.SUMS, after, strict=False):
            setattr(tally, name, value)
        tally.histogram = histograms.packed(after[len(Tally.SUMS) :])

    used = [one for one in tallies.values() if one.ms or one.segments]
    unused = [one.pk for one in tallies.values() if not (one.ms or one.segments)]
    overwrite([one for one in used if one.pk], [*Tally.SUMS, "histogram"])
    Tally.objects.bulk_create(one for one in used if not one.pk)
    Tally.objects.filter(pk__in=unused).delete()
    return {key: tally.pk for key, tally in tallies.items()}
