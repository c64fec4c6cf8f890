"""The filters of the page of source quality, and the counts that they select."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from corpus.gates import sees_everything, visible_to
from corpus.models.statistics import FlagCount
from corpus.pipeline.checks.confidence import CHECKS
from corpus.pipeline.flags import HELD_BACK
from corpus.pipeline.subsets import LABELLED, SUBSETS
from corpus.statistics.scope import Asker, choice_field, cleaned, id_field


class FocusForm(forms.Form):
    check = choice_field("A check's name. By default, any that holds a segment back.", *CHECKS)
    subset = choice_field(f"By default, `{LABELLED}`.", *SUBSETS)
    collection = id_field("A collection's id.")
    recording = id_field("A recording's id.")


@dataclass(frozen=True)
class Focus:
    check: str = HELD_BACK
    subset: str = LABELLED
    collection: int | None = None
    recording: int | None = None

    @classmethod
    def parse(cls, query: QueryDict) -> Self:
        return cls(**{name: value for name, value in cleaned(FocusForm(query)).items() if value})

    @property
    def filters(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    def of_every_check(self, user: Asker) -> QuerySet[FlagCount]:
        counts = FlagCount.objects.filter(subset=self.subset, collection__isnull=False)
        if not sees_everything(user):
            counts = counts.filter(collection__in=visible_to(user))
        if self.collection:
            counts = counts.filter(collection=self.collection)
        return counts.filter(recording=self.recording) if self.recording else counts

    def counts(self, user: Asker) -> QuerySet[FlagCount]:
        """The worst recording first."""
        counts = self.of_every_check(user).filter(name=self.check)
        return counts.order_by("-concern", "recording_id")
