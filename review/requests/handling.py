"""What stewards do with a request short of deciding it."""

from django.db import transaction

from corpus.gates import Role, has_role
from corpus.models import Collection, Hold, User
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.removal import holds
from review.requests import asking, inbox, mail
from review.requests.models import Message, Referral, RemovalRequest

_SCOPE_FIELDS = ("language_id", "speaker", "session_id", "recording_id", "start_ms", "end_ms")


@transaction.atomic
def enter(asked: asking.Asked, by: User) -> tuple[RemovalRequest, str]:
    """One that was made aloud, with the token to hand to whoever made it."""
    token = asking.new_nonce()
    request = asking.store(asked, token, by)
    mail.tell_of(request, "A removal request was made aloud, and has been entered.")
    return request, token


def replace_link(request: RemovalRequest) -> str:
    """For a link that was lost, or seen by the wrong person. The old one stops working."""
    token = asking.new_nonce()
    RemovalRequest.objects.filter(pk=request.pk).update(token_digest=digest(token))
    return token


@transaction.atomic
def answer(request: RemovalRequest, by: User, text: str) -> None:
    Message.objects.create(request=request, author=by, text=checked(text, "Write your reply."))
    mark_read(request)


def mark_read(request: RemovalRequest) -> None:
    RemovalRequest.objects.filter(pk=request.pk).update(has_news=False)


@transaction.atomic
def route(request: RemovalRequest, collection: Collection, by: User) -> None:
    """Let a collection's stewards see it, and find its scope."""
    require_open(request)
    if not by.is_superuser:
        raise Refusal("Only an admin can send a request on.")

    Referral.objects.update_or_create({"is_open": True}, request=request, collection=collection)
    mail.tell_of(request, "A removal request has been sent on to you.", only=collection)


@transaction.atomic
def hand_back(request: RemovalRequest, collection: Collection, by: User) -> None:
    """It is not about that collection. If it has no other, it waits for an admin again."""
    require_open(request)
    referral = inbox.own_referrals(request, by).filter(collection=collection).first()
    if not referral or inbox.own_holds(request, by).filter(collection=collection).exists():
        raise Refusal("First take that collection's material out of the scope.")

    referral.delete()
    mail.tell_of(request, "A removal request has been handed back by one collection.")


@transaction.atomic
def widen(request: RemovalRequest, hold: Hold, by: User) -> None:
    """Add to its scope. A steward's own choice needs no further confirmation."""
    require_open(request)
    if not has_role(by, hold.collection, Role.STEWARD):
        raise Refusal("You are not a steward of that collection.")

    holds.check(hold)
    same = {name: getattr(hold, name) for name in _SCOPE_FIELDS}
    if twin := inbox.own_holds(request, by).filter(collection=hold.collection, **same).first():
        holds.confirm(twin)
        return

    if not request.referrals.filter(collection=hold.collection).exists():
        mail.tell_of(request, "A removal request concerns your collection.", only=hold.collection)
    asking.attach(request, holds.place(hold, is_confirmed=True))


@transaction.atomic
def narrow(request: RemovalRequest, hold_id: int, by: User) -> None:
    holds.lift(_own_hold(request, hold_id, by))
    request.holds.remove(hold_id)
    take_over(request)


@transaction.atomic
def confirm(request: RemovalRequest, hold_id: int, by: User) -> None:
    holds.confirm(_own_hold(request, hold_id, by))


def take_over(request: RemovalRequest) -> None:
    """A steward has ruled on its holds, so they no longer rest on the requester's word alone."""
    RemovalRequest.objects.filter(pk=request.pk).update(claims=0, is_deferred=False)


def require_open(request: RemovalRequest) -> None:
    """Within a transaction, so that two people cannot both decide it."""
    request.refresh_from_db()
    if request.state != RemovalRequest.State.OPEN:
        raise Refusal("This request has been decided.")


def checked(text: str, if_empty: str) -> str:
    text = text.replace("\0", "").strip()
    if not text:
        raise Refusal(if_empty)
    if len(text) > asking.MAX_TEXT_LENGTH:
        raise Refusal(f"A message can have at most {asking.MAX_TEXT_LENGTH:,} characters.")
    return text


def _own_hold(request: RemovalRequest, hold_id: int, by: User) -> Hold:
    if not (hold := inbox.own_holds(request, by).filter(pk=hold_id).first()):
        raise Refusal("That is no longer in the scope, or not yours to change.")
    return hold
