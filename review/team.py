"""Who has which role on a collection. Roles are given by invitation link."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpus.gates import Role, has_role
from corpus.models import Collection, Grant, User
from corpus.models.events import Topic, record
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from review.models import Invitation

VALID_FOR = timedelta(days=7)


def roles_given_by(user: User, collection: Collection) -> list[Role]:
    """A steward brings in viewers and reviewers, and an admin anyone."""
    if has_role(user, collection, Role.ADMIN):
        return list(Role)
    return [Role.VIEWER, Role.REVIEWER] if has_role(user, collection, Role.STEWARD) else []


def invite(collection: Collection, role: int, by: User) -> str:
    """Returns the link's token, of which only a digest is kept."""
    if role not in roles_given_by(by, collection):
        raise Refusal("You cannot give that role.")

    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        collection=collection,
        role=role,
        token_digest=digest(token),
        invited_by=by,
        expires_at=timezone.now() + VALID_FOR,
    )
    return token


def invitation(token: str) -> Invitation | None:
    """It lapses with its time, or with its sender's role."""
    found = Invitation.objects.filter(
        token_digest=digest(token), expires_at__gt=timezone.now()
    ).first()
    is_good = found and found.role in roles_given_by(found.invited_by, found.collection)
    return found if is_good else None


def pending(collection: Collection) -> QuerySet[Invitation]:
    return collection.invitations.filter(expires_at__gt=timezone.now()).order_by("pk")


@transaction.atomic
def accept(invited: Invitation, user: User) -> None:
    """A link works once, and never lowers a role."""
    if not Invitation.objects.filter(pk=invited.pk).delete()[0]:
        raise Refusal("That invitation has been used.")

    grant, _ = Grant.objects.get_or_create(
        {"role": invited.role}, user=user, collection=invited.collection
    )
    Grant.objects.filter(pk=grant.pk, role__lt=invited.role).update(role=invited.role)


def revoke(held: Grant | Invitation, by: User) -> None:
    if held.role not in roles_given_by(by, held.collection):
        raise Refusal("You cannot take that role away.")
    held.delete()


def set_public_statistics(collection: Collection, is_public: bool, by: User) -> None:
    if not has_role(by, collection, Role.ADMIN):
        raise Refusal("Only an admin can choose who sees a collection's statistics.")
    Collection.objects.filter(pk=collection.pk).update(has_public_statistics=is_public)
    record(Topic.RIGHTS, "public statistics set", collection.pk, public=is_public)
