"""What one user may see of one scope, language by language."""

from collections import Counter, defaultdict
from collections.abc import Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import QuerySet, Sum

from corpus.models import Language, Tally
from corpus.pipeline import histograms, resources
from corpus.pipeline.reasons import Reason
from corpus.pipeline.splits import DEV, TEST, TRAIN
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.statistics.coverage import known_models
from corpus.statistics.scope import NO_LANGUAGE, Asker, Scope, choice_field, text_field
from corpus.statistics.table import MS_AN_HOUR

_FACTS = ("code", "name", "iso639_3", "glottocode", "family", "latitude", "longitude")
LANGUAGE_SORTS = ("hours", "name", "family", "segments", TRAIN, DEV, TEST, UNLABELLED)


class LanguageForm(forms.Form):
    bin = choice_field("Its resource bin.", *resources.BINS)
    lacks = choice_field("Only languages without this.", "iso639_3", "coordinates")
    covered_by = text_field("Only languages that the model of this name knows.")
    not_covered_by = text_field("Only languages that it does not know.")
    order = choice_field("Names rise and numbers fall. By default, hours.", *LANGUAGE_SORTS)


@dataclass(frozen=True)
class Census:
    """Each sum is fetched when it is first wanted. Unless the scope says, it counts ready clips."""

    user: Asker
    asked: Scope

    @cached_property
    def scope(self) -> Scope:
        return replace(self.asked, outcome=self.asked.outcome or Reason.READY.value)

    @cached_property
    def is_public(self) -> bool:
        return self.scope.is_outside(self.user)

    @cached_property
    def tallies(self) -> QuerySet[Tally]:
        return self.scope.tallies(self.user, self.is_public).filter(segments__gt=0)

    @cached_property
    def places(self) -> list[tuple[str, str, str, int, int]]:
        """A language, subset and split, with its clips' milliseconds and their number."""
        grouped = self.tallies.values_list("language", "subset", "split")
        return list(grouped.annotate(Sum("clip_ms"), Sum("segments")))

    @cached_property
    def histogram(self) -> list[int]:
        return histograms.summed(self.tallies.values_list("histogram", flat=True))

    @cached_property
    def models(self) -> dict[str, Set[str]]:
        return known_models()

    @cached_property
    def languages(self) -> list[dict[str, Any]]:
        """Largest first. Clips in no one language are there too, as `und` and `mul`."""
        sums: dict[str, Counter[str]] = defaultdict(Counter)
        for code, subset, split, ms, segments in self.places:
            own = sums[code]
            own[split if subset == LABELLED else UNLABELLED] += ms
            own["hours"] += ms
            own["segments"] += segments

        facts = {one["code"]: one for one in Language.objects.values(*_FACTS)}
        rows = [self._row(facts.get(code) or _no_facts(code), own) for code, own in sums.items()]
        return sorted(rows, key=lambda row: (-row["hours"], row["code"]))

    @cached_property
    def named_languages(self) -> list[dict[str, Any]]:
        return [row for row in self.languages if row["code"] not in NO_LANGUAGE]

    @cached_property
    def totals(self) -> dict[str, Any]:
        named = self.named_languages
        return {
            "hours": sum(place[3] for place in self.places) / MS_AN_HOUR,
            "segments": sum(place[4] for place in self.places),
            "languages": len(named),
            "families": len({row["family"] for row in named} - {""}),
            "without_iso639_3": sum(not row["iso639_3"] for row in named),
            "without_coordinates": sum(row["latitude"] is None for row in named),
        }

    def chosen_languages(
        self, bin: str, lacks: str, covered_by: str, not_covered_by: str, order: str
    ) -> list[dict[str, Any]]:
        """It takes the cleaned fields of a LanguageForm."""
        is_narrowed = bin or lacks or covered_by or not_covered_by
        rows = [
            row
            for row in (self.named_languages if is_narrowed else self.languages)
            if bin in ("", row["bin"])
            and not (lacks == "iso639_3" and row["iso639_3"])
            and not (lacks == "coordinates" and row["latitude"] is not None)
            and covered_by in ("", *row["covered_by"])
            and not_covered_by not in row["covered_by"]
        ]
        if order in ("name", "family"):
            return sorted(rows, key=lambda row: row[order].casefold())
        return sorted(rows, key=lambda row: -row[order or "hours"])

    def _row(self, facts: dict[str, Any], sums: Counter[str]) -> dict[str, Any]:
        hours = {name: sums[name] / MS_AN_HOUR for name in ("hours", TRAIN, DEV, TEST, UNLABELLED)}
        code = facts["code"]
        return {
            **facts,
            **hours,
            "segments": sums["segments"],
            "bin": resources.bin_of(hours[TRAIN]),
            "covered_by": [name for name, codes in self.models.items() if code in codes],
        }


def _no_facts(code: str) -> dict[str, Any]:
    blank: dict[str, Any] = dict.fromkeys(_FACTS, "") | {"latitude": None, "longitude": None}
    return blank | {"code": code, "name": NO_LANGUAGE.get(code, code)}
