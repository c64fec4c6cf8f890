"""Making an admin, for whoever can run commands on the server."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from corpus.models import User
from corpus.pipeline.errors import Refusal


def make_admin(name: str, password: str, email: str | None = None) -> User:
    """An account that exists keeps its decisions, and is signed out everywhere."""
    name = User.normalize_username(name)
    user = User.objects.filter(username=name).first() or User(username=name)
    user.is_superuser = user.is_active = True
    user.email = user.email if email is None else email
    user.set_password(password)

    try:
        validate_password(password, user)
        user.full_clean()
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from error
    user.save()
    return user
