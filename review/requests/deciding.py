"""Upholding and declining. Each steward decides for their own collections, and an admin for all."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpus.models import Hold, Removal, User
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.removal import holds, upholding
from corpus.removal.scopes import recordings_of
from review.requests import handling, inbox
from review.requests.models import Message, Referral, RemovalRequest

State, Kind = RemovalRequest.State, Message.Kind


def scope_digest(own: Sequence[Hold]) -> str:
    """Of what a preview shows, so that nothing is erased that the steward did not see."""
    return digest(
        [(hold.pk, sorted(recordings_of(hold).values_list("pk", flat=True))) for hold in own]
    )


@transaction.atomic
def decline(request: RemovalRequest, by: User, reason: str) -> None:
    _require_say(request, by)
    reason = handling.checked(reason, "Give the reason. The person who asked will read it.")

    if any(
        recordings_of(hold).filter(removed__0__isnull=False).exists()
        for hold in request.holds.all()
    ):
        blank(request)  # some of it went while this request waited
    for hold in inbox.own_holds(request, by):
        holds.lift(hold)
    Message.objects.create(request=request, author=by, kind=Kind.DECLINED, text=reason)
    close(request, inbox.own_referrals(request, by))


@transaction.atomic
def uphold(request: RemovalRequest, by: User, previewed: str) -> Removal:
    """`previewed` is the `scope_digest` of what they were shown."""
    _require_say(request, by)
    if not (own := list(inbox.own_holds(request, by))):
        raise Refusal("First add what is to be removed to the scope.")
    if previewed != scope_digest(own):
        raise Refusal("The scope has changed since that preview. Look at it again.")

    # The removal itself, through `erasing`, blanks the request and closes the other referrals.
    bare = inbox.own_referrals(request, by).exclude(collection__in=[it.collection for it in own])
    bare.update(is_open=False)
    return upholding.uphold(own, f"Request {request.pk}", by)


def blank(request: RemovalRequest) -> None:
    """It may quote the very words that were removed."""
    RemovalRequest.objects.filter(pk=request.pk).update(description="", named={})
    request.messages.update(text="")


def close(request: RemovalRequest, referrals: QuerySet[Referral]) -> None:
    """The request is decided when its last referral is."""
    referrals.update(is_open=False)
    handling.mark_read(request)
    handling.take_over(request)

    if not request.referrals.filter(is_open=True).exists():
        is_upheld = request.messages.filter(kind=Kind.UPHELD).exists()
        request.state = State.UPHELD if is_upheld else State.DECLINED
        request.decided_at = timezone.now()
        request.save(update_fields=["state", "decided_at"])


def _require_say(request: RemovalRequest, by: User) -> None:
    handling.require_open(request)
    if not inbox.may_decide(request, by):
        raise Refusal("No part of this request is left for you to decide.")
