"""Reading collections' terms, and what the gate makes of them."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Count, Sum

from corpus.accounting import present
from corpus.gates import with_bar
from corpus.models import Collection, Recording, Rights, TextRules
from corpus.pipeline.digests import digest
from corpus.pipeline.licences import Purpose
from corpus.pipeline.reasons import Reason
from corpus.pipeline.terms import CollectionTerms


class Verdict(NamedTuple):
    reason: Reason | None  # None where nothing bars them
    recordings: int
    ms: int


def terms_by_collection(archive_id: int) -> defaultdict[int, CollectionTerms]:
    terms: defaultdict[int, CollectionTerms] = defaultdict(CollectionTerms)
    for rights in Rights.objects.filter(collection__archive=archive_id):
        uses = {
            "redistribution": rights.may_redistribute,
            "training": rights.may_train,
            "voice synthesis": rights.may_synthesise,
        }
        permitted = tuple(use for use, is_given in uses.items() if is_given)
        terms[rights.pk] = CollectionTerms(
            permanent_id=rights.permanent_id,
            steward=rights.steward,
            access=rights.access,
            licence=rights.licence,
            permitted=permitted,
            permitted_on=str(rights.permitted_on) if permitted else "",
            notices=rights.notices,
            citation=rights.citation,
        )

    for rules in TextRules.objects.filter(collection__archive=archive_id):
        terms[rules.pk] = replace(terms[rules.pk], text_rules=tuple(rules.names))
    return terms


def terms_digest(archive_id: int) -> str:
    return digest(sorted(terms_by_collection(archive_id).items()))


def verdicts(collection: Collection, purpose: Purpose) -> list[Verdict]:
    recordings = with_bar(
        present(Recording.objects.filter(session__collection=collection)), purpose
    )
    sums: dict[str, list[int]] = defaultdict(list)
    for bar, ms in recordings.values_list("bar", "duration_ms"):
        sums[bar].append(ms)
    return [
        Verdict(Reason(bar) if bar else None, len(own), sum(own))
        for bar, own in sorted(sums.items())
    ]


def own_terms(collection: Collection) -> list[tuple[str, str, int, int]]:
    """Each access level and licence in its recordings' metadata, with their number and time."""
    recordings = present(Recording.objects.filter(session__collection=collection))
    counted = recordings.values_list("access", "licence").annotate(
        number=Count("pk"), ms=Sum("duration_ms")
    )
    return list(counted.order_by("-number", "licence")[:50])
