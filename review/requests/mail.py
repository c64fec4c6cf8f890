"""E-mail to stewards and admins. It says that a request waits, and never what it says."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import Q

from corpus.gates import Role
from corpus.models import Collection, Grant, User
from corpus.pipeline.errors import Refusal
from review import throttle
from review.links import public_link
from review.requests.models import RemovalRequest

# A flood of requests must not bury the one e-mail that matters, or get the sender blocked.
TO_ONE_PERSON = throttle.Limit("e-mails", 20, timedelta(hours=1))

sender = ThreadPoolExecutor(1, "mail")


def set_address(user: User, email: str) -> None:
    """An empty one stops the e-mails."""
    if email and not is_address(email):
        raise Refusal("That is not an e-mail address.")
    user.email = email
    user.save(update_fields=["email"])


def is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= 254


def tell_of(request: RemovalRequest, news: str, only: Collection | None = None) -> None:
    """Its stewards and the admins, or `only` one collection's stewards, once it is stored."""
    if not settings.EMAIL_HOST:
        return

    collections = [only.pk] if only else request.referrals.values("collection")
    stewards = Grant.objects.filter(collection__in=collections, role__gte=Role.STEWARD)
    concerned = Q(pk__in=stewards.values("user")) | (Q() if only else Q(is_superuser=True))
    people = User.objects.filter(concerned, is_active=True).exclude(email="")

    where = public_link("request", request.pk) or "Tiercel, under Requests"
    letters = [
        EmailMessage(f"Removal request {request.pk}", f"{news}\n\nRead it at {where}\n", to=[to])
        for to in sorted(set(people.values_list("email", flat=True)))
        if throttle.allows(TO_ONE_PERSON.of(to))
    ]
    transaction.on_commit(lambda: send_later(letters))


def send_later(letters: Sequence[EmailMessage]) -> None:
    """Nobody waits for the mail server."""
    sender.submit(_send, letters)


def _send(letters: Sequence[EmailMessage]) -> None:
    for letter in letters:
        try:
            letter.send()
        except (OSError, ValueError) as error:
            cause = type(error).__name__
            logging.getLogger(__name__).error("%s: no e-mail was sent (%s).", letter.subject, cause)
