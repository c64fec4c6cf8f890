"""Handing items to people, so that no two get the same one."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpus.gates import Role, visible_to
from corpus.models import User
from review.models import Action, Audit, Claim, Skip
from review.queues import Queue

CLAIM = timedelta(minutes=15)

_MOST_GONE = 200  # items in a row that a rebuild has taken away
_MOST_CLAIMS = 3  # the item on screen, the one fetched ahead, and one still being saved


@transaction.atomic
def next_item(queue: Queue, user: User, but: Collection[str], audit: Audit | None) -> str | None:
    """Claim the next item for the user. `but` are those that they are on, or have just sent."""
    collections = visible_to(user, Role.REVIEWER)
    opinions = Action.objects.filter(is_open=True, undone_at=None)
    sources: list[QuerySet[Any]]
    if audit:
        sample = audit.sample.filter(person_accepts=None, audit__collection__in=collections)
        sources = [sample.order_by("pk")]
    else:
        # A first opinion may be on something that the machine never doubted.
        firsts = opinions.filter(collection__in=collections, item__startswith=f"{queue.name}/")
        sources = [firsts.order_by("pk"), queue.with_items(queue.waiting(collections))]

    taken = (
        Claim.objects.filter(until__gt=timezone.now()).exclude(user=user),
        user.skips.all(),
        opinions.filter(author=user),
        opinions.exclude(first=None),
    )
    for rows in sources:
        for some in taken:
            rows = rows.exclude(item__in=some.values("item"))
        for item in rows.exclude(item__in=but).values_list("item", flat=True)[:_MOST_GONE]:
            if queue.find(collections, item.partition("/")[2]) and not claim(item, user):
                return str(item)
    return None


@transaction.atomic
def claim(item: str, user: User) -> User | None:
    """Returns the other person who has the item, if one does."""
    now = timezone.now()
    Claim.objects.filter(item=item, until__lte=now).delete()
    held, _ = Claim.objects.get_or_create({"user": user, "until": now}, item=item)
    if held.user_id != user.pk:
        return held.user

    Claim.objects.filter(pk=held.pk).update(until=now + CLAIM)
    older = user.claims.order_by("-until").values_list("pk", flat=True)[_MOST_CLAIMS:]
    Claim.objects.filter(pk__in=list(older)).delete()
    return None


@transaction.atomic
def skip(item: str, user: User) -> None:
    Skip.objects.get_or_create(item=item, user=user)
    user.claims.filter(item=item).delete()


def forget_skips(queue: Queue, user: User) -> None:
    user.skips.filter(item__startswith=f"{queue.name}/").delete()
