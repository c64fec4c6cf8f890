"""Rights follow recordings into a renamed or other collection, and to their copies elsewhere."""

from collections import defaultdict
from typing import Any

from django.db import transaction
from django.db.models import F, OuterRef, Subquery

from corpus.models import Archive, Collection, Covered, Recording, Rights, TextRules
from corpus.pipeline.reasons import Reason
from corpus.rights.changing import FIELDS, rights_of, store
from corpus.rows import insert


@transaction.atomic
def carry_rights(archive: Archive) -> None:
    """Call it after the catalogue has changed."""
    if not Rights.objects.exists():
        return

    for collection_id, ids in _sources(archive).items():
        collection = Collection.objects.get(pk=collection_id)
        sources = list(Rights.objects.filter(pk__in=ids).order_by("pk"))
        if _is_renamed(collection, sources):
            store(collection, None, {name: getattr(sources[0], name) for name in FIELDS})
            for rules in TextRules.objects.filter(collection=sources[0].pk):
                TextRules.objects.get_or_create({"names": rules.names}, collection=collection)
        else:
            store(collection, None, _strictest([rights_of(collection), *sources]))

    covered = Covered.objects.filter(recording__archive=archive)
    covered.exclude(rights=F("recording__session__collection")).delete()
    new = archive.recordings.filter(covered=None, session__collection__rights__isnull=False)
    insert(Covered, ("recording", "rights"), list(new.values_list("pk", "session__collection")))


def _sources(archive: Archive) -> dict[int, set[int]]:
    """For a collection, the others whose rights its recordings were or are under."""
    moved = archive.recordings.filter(covered__isnull=False).exclude(
        covered__rights=F("session__collection")
    )
    elsewhere = Covered.objects.filter(recording__key=OuterRef("key")).exclude(
        recording__archive=archive
    )
    copies = archive.recordings.filter(covered=None).annotate(
        source=Subquery(elsewhere.order_by("pk").values("rights")[:1])
    )

    sources = defaultdict(set)
    for collection, source in [
        *moved.values_list("session__collection", "covered__rights").distinct(),
        *copies.filter(source__isnull=False)
        .values_list("session__collection", "source")
        .distinct(),
    ]:
        sources[collection].add(source)
    return sources


def _is_renamed(collection: Collection, sources: list[Rights]) -> bool:
    """Whether all that it holds is from one other, so that a permission fits it as well."""
    present = Recording.objects.filter(session__collection=collection).exclude(
        exclusion=Reason.GONE
    )
    return (
        len(sources) == 1
        and not Rights.objects.filter(collection=collection).exists()
        and not present.exclude(covered__rights=sources[0]).exists()
    )


def _strictest(every: list[Rights]) -> dict[str, Any]:
    """What restricts is taken over, and nothing that opens."""
    embargoes = [one.embargo_until for one in every if one.embargo_until]
    values: dict[str, Any] = {
        "embargo_until": max(embargoes, default=None),
        "withheld": "; ".join(sorted({name for one in every for name in one.withheld_domains})),
        "notices": "\n".join(
            dict.fromkeys(line for one in every for line in one.notices.splitlines())
        ),
    }
    for source in every[1:]:
        if source.access == Recording.Access.CLOSED:
            values["access"] = source.access
        if source.licence and not source.licence_allows:
            values |= {"licence": source.licence, "may_redistribute": False, "may_train": False}
    return values
