"""Who may do what, for pages and the API alike.

What someone may not see is not found. Being forbidden tells them only what they could see anyway.
"""

from django.contrib.auth.hashers import make_password
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.shortcuts import get_object_or_404

from corpus.gates import Role, has_role, sees_everything, visible_to
from corpus.models import (
    AnnotationFile,
    Archive,
    Collection,
    Language,
    Recording,
    Release,
    Removal,
    Session,
    Speaker,
    User,
)
from corpus.releasing.downloads import releases_for
from corpus.search.recordings import visible_recordings
from corpus.statistics.portraits import visible_language, visible_speaker
from corpus.statistics.scope import Asker, public_collections
from review.models import Audit
from review.requests import inbox
from review.requests.models import RemovalRequest

OWNER = "owner"  # whoever can read the terminal


def owner() -> User:
    defaults = {"is_superuser": True, "password": make_password(None)}
    return User.objects.get_or_create(defaults, username=OWNER)[0]


def author(user: Asker) -> User:
    if not isinstance(user, User):
        raise PermissionDenied
    return user


def admin(user: Asker) -> User:
    """Of everything."""
    if not sees_everything(user):
        raise PermissionDenied
    return author(user)


def steward(user: Asker) -> User:
    """Of some collection. What they may touch is for `visible_to` to say."""
    if not (sees_everything(user) or visible_to(user, Role.STEWARD).exists()):
        raise PermissionDenied
    return author(user)


def require(user: Asker, collection: Collection, role: Role) -> User:
    if not has_role(user, collection, role):
        raise PermissionDenied(f"That takes the role of {role.label.lower()} on the collection.")
    return author(user)


def archive(user: Asker, pk: int) -> Archive:
    """As a whole, which takes an admin."""
    admin(user)
    return get_object_or_404(Archive, pk=pk)


def collection(user: Asker, pk: int, role: Role = Role.VIEWER) -> Collection:
    found = get_object_or_404(visible_to(user), pk=pk)
    if role > Role.VIEWER:
        require(user, found, role)
    return found


def recording(user: Asker, pk: int, role: Role = Role.VIEWER) -> Recording:
    found = get_object_or_404(visible_recordings(user), pk=pk)
    if role > Role.VIEWER:
        require(user, found.session.collection, role)
    return found


def language(user: Asker, code: str) -> Language:
    if not (found := visible_language(user, code)):
        raise Http404
    return found


def session(user: Asker, pk: int) -> Session:
    return get_object_or_404(Session, pk=pk, collection__in=visible_to(user))


def speaker(user: Asker, pk: int) -> Speaker:
    if not (found := visible_speaker(user, pk)):
        raise Http404
    return found


def has_statistics(user: Asker) -> bool:
    """Without an account, only where an admin has made some public."""
    return user.is_authenticated or public_collections().exists()


def release(user: Asker, pk: int) -> Release:
    return get_object_or_404(releases_for(user), pk=pk)


def removal_request(user: Asker, pk: int) -> tuple[RemovalRequest, User]:
    """With the steward who has it."""
    by = steward(user)
    return get_object_or_404(inbox.requests_for(by), pk=pk), by


def removal(user: Asker, pk: int) -> Removal:
    return get_object_or_404(inbox.removals_for(steward(user)), pk=pk)


def audit(user: Asker, pk: int) -> Audit:
    return get_object_or_404(Audit, pk=pk, collection__in=visible_to(user))


def elan_file(user: Asker, pk: int) -> AnnotationFile:
    """Any role on the collection will do. No licence is needed, since nothing is published."""
    files = AnnotationFile.objects.filter(collection__in=visible_to(user), file__is_present=True)
    return get_object_or_404(files, pk=pk, file__path__iendswith=".eaf")
