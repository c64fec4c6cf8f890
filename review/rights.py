"""Changing a collection's rights, without overwriting a colleague's change unseen."""

from typing import Any, NamedTuple

from django.db import transaction

from corpus.models import Collection, User
from corpus.pipeline.licences import Purpose
from corpus.rights import changing
from review.desk import Stale


class Use(NamedTuple):
    name: str
    label: str
    purpose: Purpose


USES = (
    Use("release", "A release", Purpose.RELEASE),
    Use("synthesis", "A release for voice synthesis", Purpose.RELEASE | Purpose.SYNTHESIS),
    Use("private", "A private release", Purpose.PRIVATE),
)


def changes_so_far(collection: Collection) -> int:
    return collection.rights_changes.count()


@transaction.atomic
def change(collection: Collection, user: User, seen: int | None, values: dict[str, Any]) -> None:
    """`seen` is what `changes_so_far` was when the user read them, if they say."""
    if seen not in (None, changes_so_far(collection)):
        raise Stale("Someone changed these meanwhile. Read their changes, and save again.")
    changing.set_rights(collection, user, **values)
