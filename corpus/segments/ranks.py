"""Segments' ranks by how well their text fits their sound, which order the queue."""

from collections.abc import Collection, Mapping

from django.db.models import Q, QuerySet

from corpus.models import Archive, Segment
from corpus.pipeline.alignment.ranks import UNRANKED
from corpus.rows import update

_IDS = 1 << 38  # a cursor is a rank and an id in one number, of at most 15 digits


def record_ranks(recording_ids: Collection[int], ranks: Mapping[int, int]) -> None:
    """All that these recordings have, by segment id. No state or total depends on them."""
    stored = Segment.objects.filter(recording__in=recording_ids).values_list("pk", "fit_rank")
    changed = {pk: (new,) for pk, old in stored if (new := ranks.get(pk, UNRANKED)) != old}
    update(Segment, ("fit_rank",), changed)


def is_ranked(archive: Archive) -> bool:
    return Segment.objects.filter(recording__archive=archive, fit_rank__lt=UNRANKED).exists()


def worst_first(rows: QuerySet[Segment], after: int, limit: int) -> tuple[list[int], int | None]:
    """The ids on one page, and the cursor of the next if there is one."""
    rank, pk = _place(after)
    ranked = rows.filter(Q(fit_rank__gt=rank) | Q(pk__gt=pk), fit_rank__gte=rank)
    keys = _keys(ranked.filter(fit_rank__lt=UNRANKED).order_by("fit_rank", "pk"), limit + 1)

    # Asked for apart, so that each kind comes from an index that is in its order.
    others = rows.filter(fit_rank=UNRANKED, pk__gt=pk if rank >= UNRANKED else 0)
    keys += _keys(others.order_by("pk"), limit + 1 - len(keys))

    cursors = [(rank + 1) % (UNRANKED + 1) * _IDS + pk for rank, pk in keys]
    return [pk for _, pk in keys[:limit]], cursors[limit - 1] if len(keys) > limit else None


def _keys(rows: QuerySet[Segment], most: int) -> list[tuple[int, int]]:
    return list(rows.values_list("fit_rank", "pk")[:most])


def _place(cursor: int) -> tuple[int, int]:
    """An unranked segment's cursor is its plain id, as in every other list."""
    high, pk = divmod(cursor, _IDS)
    return (high - 1 if high else UNRANKED, pk) if cursor else (0, 0)
