"""Which of a recording's ready segments a recipe keeps. Planning and cutting both ask here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from corpus.models import Build, Segment
from corpus.models.segments import unindexed
from corpus.pipeline.alignment.ranks import PLACES
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release.recipe import Recipe
from corpus.pipeline.splits import HELD_OUT, TRAIN
from corpus.releasing.orders import order_of, recipe_of
from corpus.segments.derive import RELEASE_ORDER

Place = tuple[int, str, str]  # a recording's id, a subset and a split

_PLACES_AT_ONCE = 50  # a query for each would cost more than a short recording's audio does


@dataclass(frozen=True)
class Sieve:
    recipe: Recipe
    speaker_splits: Mapping[str, str] = field(default_factory=dict)  # by a speaker's id

    @classmethod
    def of(cls, build: Build) -> "Sieve":
        return cls(recipe_of(build), order_of(build).speaker_splits)

    def segments(self) -> QuerySet[Any]:
        """One that has not been measured is not of any quality."""
        recipe = self.recipe
        segments: QuerySet[Any] = Segment.objects.filter(unindexed(reason=Reason.READY))
        if recipe.checked_only:
            segments = segments.filter(checked=True)
        if recipe.min_seconds is not None:
            segments = segments.filter(end_ms__gte=F("start_ms") + round(recipe.min_seconds * 1000))
        if recipe.max_seconds is not None:
            segments = segments.filter(end_ms__lte=F("start_ms") + round(recipe.max_seconds * 1000))
        if recipe.drop_worst:  # a person's ear counts for more than the model's
            is_above = Q(fit_rank__gte=round(recipe.drop_worst * PLACES))
            segments = segments.filter(is_above | Q(checked=True))

        for name, least in (("snr", recipe.min_snr), ("c50", recipe.min_c50)):
            if least is not None:
                figure = {f"best_{name}": Coalesce(f"recording__given_{name}", name)}
                segments = segments.alias(**figure).filter(**{f"best_{name}__gt": least})
        return segments

    def keeps(self, speaker_id: int | None, split: str) -> bool:
        return self.speaker_splits.get(str(speaker_id), side_of(split)) == side_of(split)

    def rows(
        self, places: Iterable[Place], columns: tuple[str, ...], **within: object
    ) -> Iterator[list[Any]]:
        """The kept segments of each place, in their order in a release.

        Each row starts with `columns`.
        """
        segments = self.segments().filter(**within).order_by(*RELEASE_ORDER)
        rows = segments.values_list(*columns, "recording", "subset", "speaker", named=True)

        remaining = iter(places)
        while some := list(islice(remaining, _PLACES_AT_ONCE)):
            found = defaultdict(list)
            for row in rows.filter(recording__in={pk for pk, *_ in some}):
                found[row.recording, row.subset].append(row)

            for pk, subset, split in some:
                yield [row for row in found[pk, subset] if self.keeps(row.speaker, split)]


def side_of(split: str) -> str:
    """`multi` is there to be trained on."""
    return split if split in HELD_OUT else TRAIN
