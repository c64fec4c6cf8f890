"""Links that let someone choose a new password. Each works once, and ends with a sign-in too."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMessage
from django.utils.http import urlsafe_base64_encode

from corpus.models import User
from corpus.models.events import Topic, record
from corpus.pipeline.errors import Refusal
from review import throttle
from review.links import public_link
from review.requests import mail

ASKED_FROM_ADDRESS = throttle.Limit("password resets asked for", 10, timedelta(hours=1))
SENT_TO_ONE_PERSON = throttle.Limit("password resets sent", 3, timedelta(hours=1))


def can_send_links() -> bool:
    return bool(settings.EMAIL_HOST and settings.PUBLIC_URL)


def reset_link(user: User) -> str:
    if not settings.PUBLIC_URL:
        raise Refusal("Set TIERCEL_PUBLIC_URL first, so that the link has an address to lead to.")

    record(Topic.ACCOUNTS, "reset link made", account=user.username)
    who = urlsafe_base64_encode(str(user.pk).encode())
    return public_link("new-password", who, default_token_generator.make_token(user))


def send_reset_links(email: str, asked_from: str) -> None:
    """Whoever asks learns nothing of who has an account, and does not wait for the mail server."""
    throttle.spend(ASKED_FROM_ADDRESS.of_address(asked_from))
    if not throttle.allows(SENT_TO_ONE_PERSON.of(email.lower())):
        return

    letters = [
        EmailMessage("Your Tiercel password", _letter(user), to=[user.email])
        for user in User.objects.filter(email__iexact=email, is_active=True)
    ]
    mail.send_later(letters)


def _letter(user: User) -> str:
    return (
        f"Choose a new password for the account {user.username} at\n\n{reset_link(user)}\n\n"
        "The link works once, for three days. If you did not ask for it, do nothing.\n"
    )
