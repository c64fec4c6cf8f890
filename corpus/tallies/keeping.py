"""Moving recordings' totals into and out of tallies, in the transaction that changes them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from operator import add, sub
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from corpus.gates import Standing, with_bar
from corpus.models import Recording, Tally, Total
from corpus.pipeline import histograms
from corpus.pipeline.splits import MULTI
from corpus.rows import by_ids, insert, overwrite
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


def key_of(place: Sequence[Any], subset: str, reason: str) -> Key:
    """`place` holds a recording's PLACE."""
    collection_id, code, languages, domain, *rest = place
    standing = Standing(*rest)
    split = standing.session__split if code else MULTI
    language = code or ("mul" if languages > 1 else "und")
    return Key(
        collection_id, language, domain, split, subset, reason, standing.outcome(subset, reason)
    )


@transaction.atomic
def replace_totals(new: dict[int, list[Sum]]) -> None:
    """By recording id."""
    places = with_bar(Recording.objects.filter(pk__in=new)).values_list("pk", *PLACE)
    keyed = {
        pk: [(key_of(place, one.subset, one.reason), one) for one in new[pk]]
        for pk, *place in places
    }
    stored = _stored(new.keys())
    changed = [pk for pk in keyed if keyed[pk] != stored[pk]]
    if not changed:
        return

    changes: dict[Key, list[int]] = defaultdict(lambda: [0] * (len(Tally.SUMS) + histograms.SIZE))
    for pk in changed:
        for totals, operation in ((stored[pk], sub), (keyed[pk], add)):
            for key, counts in _contributions(totals):
                changes[key][: len(counts)] = map(operation, changes[key], counts)

    Total.objects.filter(recording__in=changed).delete()
    ids = _apply(changes)
    rows = [(pk, ids[key], *one) for pk in changed for key, one in keyed[pk]]
    insert(Total, ("recording", "tally", *Sum._fields), rows)


@transaction.atomic
def retally(recordings: QuerySet[Recording]) -> None:
    """Call it when anything in their PLACE may have changed."""
    tallied = with_bar(recordings).filter(totals__tally__isnull=False)
    columns = ("pk", *PLACE, *(f"totals__tally__{name}" for name in Key._fields))

    moved, left = set(), set()
    for pk, *row in tallied.values_list(*columns).iterator():
        key = Key(*row[len(PLACE) :])
        if key != key_of(row[: len(PLACE)], key.subset, key.reason):
            moved.add(pk)
        if key.collection_id != row[0]:
            left.add(key.collection_id)

    if left:
        follow_moves(left)

    for some in by_ids(Recording.objects.all(), sorted(moved)):
        stored = _stored(list(some.values_list("pk", flat=True)))
        replace_totals({pk: [one for _, one in own] for pk, own in stored.items()})


def _stored(recording_ids: Collection[int]) -> dict[int, list[tuple[Key, Sum]]]:
    totals = Total.objects.filter(recording__in=recording_ids, tally__isnull=False).order_by("pk")
    columns = ("recording", *(f"tally__{name}" for name in Key._fields), *Sum._fields)

    found = defaultdict(list)
    for pk, *row, histogram in totals.values_list(*columns):
        total = Sum._make([*row[len(Key._fields) :], bytes(histogram)])
        found[pk].append((Key(*row[: len(Key._fields)]), total))
    return found


def _contributions(totals: Iterable[tuple[Key, Sum]]) -> Iterable[tuple[Key, list[int]]]:
    """What one recording adds to each tally: its SUMS, then its histogram if it has one."""
    outcomes: set[str] = set()
    for key, one in totals:
        counts = [one.ms, one.clip_ms, one.segments, not outcomes, key.outcome not in outcomes]
        outcomes.add(key.outcome)
        yield key, [*counts, *histograms.unpacked(one.histogram)] if one.histogram else counts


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
