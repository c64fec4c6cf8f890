"""Changing a collection's rights. The gate reads them as they stand, so no build is needed."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django.db import transaction
from django.utils import timezone

from corpus.gates import Role, has_role
from corpus.models import Collection, Covered, Recording, Rights, RightsChange, User
from corpus.models.events import Topic, record
from corpus.pipeline.errors import Refusal
from corpus.pipeline.licences import allows_a_corpus
from corpus.pipeline.metadata.access import is_blank, parse_access
from corpus.pipeline.release.recipe import domain_named
from corpus.pipeline.text import nfc
from corpus.rows import insert
from corpus.tallies.keeping import retally

MAX_LENGTH = 10_000

FIELDS = {
    "permanent_id": "Permanent id",
    "steward": "Steward",
    "access": "Access",
    "licence": "Licence",
    "permitted_by": "Permission given by",
    "permitted_on": "Permission given on",
    "may_redistribute": "Redistribution",
    "may_train": "Training",
    "may_synthesise": "Voice synthesis",
    "embargo_until": "Last day of the embargo",
    "withheld": "Domains to withhold",
    "notices": "Community notices",
    "citation": "How to credit and cite it",
}


def rights_of(collection: Collection) -> Rights:
    """Unsaved and empty, if nobody has recorded any."""
    return Rights.objects.filter(collection=collection).first() or Rights(collection=collection)


@transaction.atomic
def set_rights(collection: Collection, author: User, **values: Any) -> list[RightsChange]:
    """`values` are any of FIELDS. Dates are dates, and `withheld` is a list of domains."""
    if not has_role(author, collection, Role.STEWARD):
        raise Refusal("Only a collection's steward can change its rights.")
    return store(collection, author, {name: _cleaned(name, one) for name, one in values.items()})


@transaction.atomic
def store(
    collection: Collection, author: User | None, values: Mapping[str, Any]
) -> list[RightsChange]:
    rights, changes = rights_of(collection), []
    for name, value in values.items():
        before, after = _shown(getattr(rights, name)), _shown(value)
        if before != after:
            setattr(rights, name, value)
            changes.append(
                RightsChange(
                    collection=collection, author=author, field=name, before=before, after=after
                )
            )
    if not changes:
        return []

    _check_permission(rights)
    rights.licence_allows = allows_a_corpus(rights.licence)
    rights.is_embargoed = (rights.embargo_until or date.min) >= timezone.localdate()
    rights.save()
    record(Topic.RIGHTS, "rights changed", collection.pk, fields=[one.field for one in changes])

    recordings = Recording.objects.filter(session__collection=collection)
    new = recordings.filter(covered=None).values_list("pk", "session__collection")
    insert(Covered, ("recording", "rights"), list(new))
    retally(recordings)
    return RightsChange.objects.bulk_create(changes)


def end_embargoes() -> None:
    """Call it before asking the gate. Until then, an embargo whose last day has passed stands."""
    over = Rights.objects.filter(is_embargoed=True, embargo_until__lt=timezone.localdate())
    if ids := list(over.values_list("pk", flat=True)):
        with transaction.atomic():
            over.update(is_embargoed=False)
            retally(Recording.objects.filter(session__collection__in=ids))


def _cleaned(name: str, value: Any) -> Any:
    if name not in FIELDS:
        raise Refusal(f"“{name}” is not among a collection's rights.")
    if name == "withheld":
        return "; ".join(sorted({domain_named(one) for one in value}))
    if not isinstance(value, str):
        return value

    if len(value) > MAX_LENGTH:
        raise Refusal(f"{FIELDS[name]}: at most {MAX_LENGTH:,} characters.")
    lines = [" ".join(line.split()) for line in nfc(value).strip().splitlines()]
    text = ("\n" if name in ("notices", "citation") else " ").join(lines)

    if name == "access" and text and not parse_access(text):
        raise Refusal(f"Access is Open, User or Closed, not “{text}”.")
    if name == "access":
        return parse_access(text) or ""
    return "" if name == "licence" and (is_blank(text) or text.lower() == "none") else text


def _check_permission(rights: Rights) -> None:
    is_for_something = rights.may_redistribute or rights.may_train or rights.may_synthesise
    if is_for_something and not (rights.permitted_by and rights.permitted_on):
        raise Refusal("A permission needs who gave it, and when.")

    # It may already be tomorrow where the steward is.
    if rights.permitted_on and (rights.permitted_on - timezone.localdate()).days > 1:
        raise Refusal("A permission cannot have been given in the future.")


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
