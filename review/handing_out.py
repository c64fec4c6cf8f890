"""Handing items to people, so that no two get the same one."""

import threading
from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from corpus.gates import Role, visible_to
from corpus.models import User
from review.models import Action, Audit, Claim, Skip
from review.queues import Queue

CLAIM = timedelta(minutes=15)

_RENEW_AFTER = timedelta(minutes=1)
_MOST_GONE = 200  # items in a row that a rebuild or a colleague has just taken away
_MOST_CLAIMS = 3  # the item on screen, the one fetched ahead, and one still being saved

_one_at_a_time = threading.Lock()  # or all who ask together race for the same item, again and again


def next_item(queue: Queue, user: User, but: Collection[str], audit: Audit | None) -> str | None:
    """Claim the next item for the user. `but` are those that they are on, or have just sent."""
    with _one_at_a_time:
        return _next_item(queue, user, but, audit)


def _next_item(queue: Queue, user: User, but: Collection[str], audit: Audit | None) -> str | None:
    collections, own = visible_to(user, Role.REVIEWER), f"{queue.name}/"
    opinions = Action.objects.filter(is_open=True, undone_at=None, item__startswith=own)
    opined = list(opinions.order_by("pk").values_list("item", "author", "first", "collection"))
    claims = Claim.objects.filter(until__gt=timezone.now()).exclude(user=user)
    taken = {
        *but,
        *claims.values_list("item", flat=True),
        *user.skips.filter(item__startswith=own).values_list("item", flat=True),
        *(item for item, author, first, _ in opined if author == user.pk or first),
    }

    if audit:
        sample = audit.sample.filter(person_accepts=None, audit__collection__in=collections)
        named = list(sample.order_by("pk").values_list("item", flat=True))
    else:
        # A first opinion may be on something that the machine never doubted.
        allowed = set(collections.values_list("pk", flat=True)) if opined else set()
        named = [item for item, *_, collection in opined if collection in allowed]

    for item in [one for one in named if one not in taken][:_MOST_GONE]:
        if queue.find(collections, item.removeprefix(own)) and not claim(item, user):
            return item

    if not audit:
        waiting = queue.waiting(collections).values_list(*queue.slug_fields, named=True)
        for item in map(queue.item, waiting[: len(taken) + _MOST_GONE]):
            if item not in taken and not claim(item, user):
                return item
    return None


def claim(item: str, user: User) -> User | None:
    """Returns the other person who has the item, if one does.

    Each write stands alone, since a transaction would have to wait its turn behind a build's.
    """
    now = timezone.now()
    held = Claim.objects.filter(item=item).first()
    if held and held.user_id != user.pk and held.until > now:
        return held.user
    if held and held.until > now + CLAIM - _RENEW_AFTER:
        return None

    if not _take(item, user, now + CLAIM, held):
        return claim(item, user)

    if older := list(user.claims.order_by("-until").values_list("pk", flat=True)[_MOST_CLAIMS:]):
        Claim.objects.filter(pk__in=older, user=user).delete()
    return None


@transaction.atomic
def skip(item: str, user: User) -> None:
    Skip.objects.get_or_create(item=item, user=user)
    user.claims.filter(item=item).delete()


def forget_skips(queue: Queue, user: User) -> None:
    user.skips.filter(item__startswith=f"{queue.name}/").delete()


def _take(item: str, user: User, until: datetime, held: Claim | None) -> bool:
    """False if someone else has changed the claim since it was read as `held`."""
    if held:
        return bool(
            Claim.objects.filter(pk=held.pk, until=held.until).update(user=user, until=until)
        )
    try:
        Claim.objects.create(item=item, user=user, until=until)
    except IntegrityError:
        if not Claim.objects.filter(item=item).exists():
            raise
        return False
    return True
