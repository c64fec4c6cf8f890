"""The requester's side. Nothing that it returns depends on whether a name or id fits anything."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.db.models import Sum
from django.utils.crypto import salted_hmac

from corpus.models import Hold, User
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.times import parse_stretch
from corpus.removal import holds
from review import throttle
from review.requests import mail, references
from review.requests.models import Message, Referral, RemovalRequest
from review.throttle import Limit

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)

# A village may share one address, and ask together after a meeting.
FROM_AN_ADDRESS = (Limit("requests", 40, _HOUR), Limit("requests", 120, _DAY))
FROM_ALL = Limit("all requests", 300, _HOUR)
REPLIES = Limit("replies", 30, _DAY)
REPLIES_FROM_AN_ADDRESS = Limit("replies from", 60, _HOUR)
ALL_REPLIES = Limit("all replies", 600, _HOUR)

# Holds that start with no steward's word. Each is on one session at most.
MAX_CLIPS = 20  # of one request
CLAIMS_FROM_AN_ADDRESS = Limit("claims", 40, _DAY)
MAX_STANDING_CLAIMS = 200

MAX_TEXT_LENGTH = 20_000
_NONCE_BYTES = 16


@dataclass(frozen=True)
class Asked:
    language: str
    description: str = ""
    named: Mapping[str, str] = field(default_factory=dict)
    contact: str = ""
    entry: references.Scope | None = None  # chosen from the catalogue


def new_nonce() -> str:
    return secrets.token_hex(_NONCE_BYTES)


def ask(asked: Asked, address: str, nonce: str = "") -> str:
    """Returns the private link's token. The same form sent twice makes one request."""
    nonce = nonce if len(nonce) == 2 * _NONCE_BYTES else new_nonce()
    token = salted_hmac("request", digest(nonce, asked), algorithm="sha256").hexdigest()[:32]
    limits = (*(limit.of_address(address) for limit in FROM_AN_ADDRESS), FROM_ALL)
    if followed(token):
        return token
    throttle.check(*limits)

    with transaction.atomic():
        if not followed(token):
            throttle.spend(*limits)
            request = store(asked, token)
            _hold_what_is_pointed_at(request, asked, address)
            mail.tell_of(request, "A new removal request has come in.")
    return token


def store(asked: Asked, token: str, entered_by: User | None = None) -> RemovalRequest:
    named = {name: text for name, text in asked.named.items() if text}
    return RemovalRequest.objects.create(
        token_digest=digest(token),
        language=asked.language,
        description=asked.description,
        named=named | ({"entry": asked.entry.label} if asked.entry else {}),
        contact=asked.contact,
        entered_by=entered_by,
    )


def followed(token: str) -> RemovalRequest | None:
    return RemovalRequest.objects.filter(token_digest=digest(token.lower())).first()


@transaction.atomic
def reply(request: RemovalRequest, text: str, address: str) -> None:
    """It reaches the stewards after a decision too."""
    last = request.messages.order_by("pk").last()
    if last and last.author is None and last.text == text:
        return

    throttle.spend(REPLIES.of(request.pk), REPLIES_FROM_AN_ADDRESS.of_address(address), ALL_REPLIES)
    Message.objects.create(request=request, text=text)
    if RemovalRequest.objects.filter(pk=request.pk, has_news=False).update(has_news=True):
        mail.tell_of(request, "The person who made a removal request has written again.")


def attach(request: RemovalRequest, hold: Hold) -> None:
    request.holds.add(hold)
    Referral.objects.update_or_create(
        {"is_open": True}, request=request, collection_id=hold.collection_id
    )


def _hold_what_is_pointed_at(request: RemovalRequest, asked: Asked, address: str) -> None:
    """An id counts against the bounds even if it fits nothing, or they would tell which do."""
    clips = references.clips_in(" ".join([*asked.named.values(), asked.description]))
    wanted = [references.clip_hold(key, span) for key, span in clips[:MAX_CLIPS]]
    claims = len(wanted) + bool(asked.entry and asked.entry.session)
    if asked.entry:
        wanted.append(_entry_hold(asked.entry, asked.named))

    is_allowed = bool(claims) and _has_room(claims, address)
    request.claims = claims if is_allowed else 0
    request.is_deferred = len(clips) > MAX_CLIPS or (bool(claims) and not is_allowed)
    request.save(update_fields=["claims", "is_deferred"])

    for hold in filter(None, wanted):
        try:
            holds.check(hold)
        except Refusal:
            continue  # it has left the archive since; a steward still reads the request

        if is_allowed:
            holds.place(hold, is_confirmed=False)
        else:
            hold.save()
        attach(request, hold)


def _entry_hold(entry: references.Scope, named: Mapping[str, str]) -> Hold:
    """Times that do not fit the recording leave all of it held."""
    try:
        hold = entry.hold(*parse_stretch(named.get("start", ""), named.get("end", "")))
        holds.check(hold)
    except Refusal:
        return entry.hold()
    return hold


def _has_room(claims: int, address: str) -> bool:
    undecided = RemovalRequest.objects.filter(state=RemovalRequest.State.OPEN)
    standing = undecided.aggregate(total=Sum("claims", default=0))["total"]
    return standing + claims <= MAX_STANDING_CLAIMS and throttle.allows(
        CLAIMS_FROM_AN_ADDRESS.of_address(address), cost=claims
    )
