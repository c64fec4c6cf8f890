"""Making, recognising and revoking tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from api.models import Token
from corpus.models import User
from corpus.pipeline.errors import Refusal

MAX_TOKENS = 50
MAX_NAME_LENGTH = 100
MAX_DAYS = 3650

_PREFIX = "tiercel_"  # so that one which has leaked can be told for what it is
_USE_NOTED_EVERY = timedelta(minutes=1)  # or each read would wait for its turn to write


def tokens_of(user: User) -> QuerySet[Token]:
    return Token.objects.filter(user=user).order_by("pk")


@transaction.atomic
def make_token(user: User, name: str, days: int | None, is_read_only: bool) -> str:
    """Returns its secret. Without `days`, it lasts until it is revoked."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise Refusal(f"Give the token a name of up to {MAX_NAME_LENGTH} characters.")
    if days is not None and not 1 <= days <= MAX_DAYS:
        raise Refusal(f"A token can last from 1 to {MAX_DAYS:,} days, or until it is revoked.")
    if tokens_of(user).filter(name=name).exists():
        raise Refusal(f"There is a token named “{name}” already. Revoke it, or use another name.")
    if tokens_of(user).count() >= MAX_TOKENS:
        raise Refusal(f"One person can have at most {MAX_TOKENS} tokens. Revoke one first.")

    secret = _PREFIX + secrets.token_urlsafe(32)
    Token.objects.create(
        user=user,
        name=name,
        digest=_digest(secret),
        is_read_only=is_read_only,
        expires_at=timezone.now() + timedelta(days=days) if days else None,
    )
    return secret


def use_token(secret: str) -> Token | None:
    """None unless it is good now."""
    tokens = Token.objects.filter(digest=_digest(secret), user__is_active=True)
    token, now = tokens.select_related("user").first(), timezone.now()
    if not token or token.has_expired:
        return None

    if not token.used_at or now - token.used_at > _USE_NOTED_EVERY:
        Token.objects.filter(pk=token.pk).update(used_at=now)
    return token


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
