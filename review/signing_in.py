"""Limits on guessing passwords, by which no stranger can keep an account's owner out.

A browser that has signed in to an account before has an allowance of its own.
"""

import secrets
from datetime import timedelta

from django.core import signing

from corpus.models import User
from corpus.models.events import Topic, record
from review import throttle
from review.throttle import Limit

BY_ONE_GUESSER = Limit("wrong passwords of one guesser", 5, timedelta(minutes=15))
BY_ADDRESS = Limit("wrong passwords from an address", 30, timedelta(minutes=15))
BY_ACCOUNT = Limit("wrong passwords for an account", 20, timedelta(hours=1))

KNOWN_FOR = timedelta(days=365)


def limits_on(name: str, address: str, mark: str) -> list[Limit]:
    """The guesser's own comes first. They are the same whether or not the account exists."""
    try:
        _signer(name).unsign(mark, KNOWN_FOR)
    except signing.BadSignature:
        here = BY_ADDRESS.of_address(address)
        return [BY_ONE_GUESSER.of((name, here.who)), here, BY_ACCOUNT.of(name)]
    return [BY_ONE_GUESSER.of(mark)]


def count_failure(name: str, limits: list[Limit]) -> None:
    """A name that is nobody's is not logged, since it may be a password in the wrong box."""
    throttle.allows(*limits)
    is_known = User.objects.filter(username=name).exists()
    record(Topic.ACCOUNTS, "sign-in failed", account=name if is_known else None)


def mark_for(user: User) -> str:
    """What a browser shows to prove that it has signed in to the account."""
    return _signer(user.username).sign(secrets.token_urlsafe(12))


def _signer(name: str) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"known browser of {name}")
