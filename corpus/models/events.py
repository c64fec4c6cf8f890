"""The audit log: who did what, and when. It holds ids and names of actions, never text or secrets.

Most events are noted here when their row is stored, so pages, API and commands all log alike.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from django.db import models
from django.db.models.signals import ModelSignal, post_delete, post_save

from corpus.models.people import Grant, User

if TYPE_CHECKING:
    from django.http import HttpRequest

_request: ContextVar["HttpRequest | None"] = ContextVar("request", default=None)


class Event(models.Model):
    """It has no foreign keys, so it outlives whatever it tells of."""

    class Topic(models.TextChoices):
        ACCOUNTS = "accounts", "Sign-ins and passwords"
        ROLES = "roles", "Roles and invitations"
        TOKENS = "tokens"
        RIGHTS = "rights", "Rights and public statistics"
        FILES = "files", "Uploads and folders"
        BUILDS = "builds", "Builds and releases"
        DOWNLOADS = "downloads"
        REMOVALS = "removals"
        BACKUPS = "backups", "Backups and restores"

    at = models.DateTimeField(auto_now_add=True, db_index=True)
    topic = models.CharField(max_length=10, choices=Topic, db_index=True)
    action = models.CharField(max_length=40)
    about = models.JSONField(help_text="Ids, and names of roles and fields")
    collection = models.BigIntegerField(null=True, db_index=True)
    actor = models.CharField(max_length=150, db_index=True, help_text="An account's name, if any")
    via = models.CharField(max_length=7, help_text="page, api, or command for workers too")
    address = models.CharField(max_length=64, help_text="Kept for the accounts topic only")


Topic = Event.Topic


def record(topic: Topic, action: str, collection: int | None = None, **about: object) -> None:
    request = _request.get()
    actor = via = address = ""
    if request:
        actor = request.user.get_username()
        via = "api" if request.path.startswith("/api/") else "page"
        address = request.META.get("REMOTE_ADDR", "")[:64] if topic == Topic.ACCOUNTS else ""

    Event.objects.create(
        topic=topic,
        action=action,
        about=about,
        collection=collection,
        actor=actor,
        via=via or "command",
        address=address,
    )


@contextmanager
def answering(request: "HttpRequest") -> Iterator[None]:
    """Its user is looked up late, since the API knows a token's owner only inside the view."""
    earlier = _request.set(request)
    try:
        yield
    finally:
        _request.reset(earlier)


def _log(signal: ModelSignal, model: str, topic: Topic, action: str, **fields: str) -> None:
    """Log each row that is added or deleted, with those of its attributes that `fields` name."""

    def receiver(instance: Any, created: bool = True, **_: object) -> None:
        if created:
            about = {name: getattr(instance, field) for name, field in fields.items()}
            if "role" in about:
                about["role"] = Grant.Role(about["role"]).label.lower()
            record(topic, action, getattr(instance, "collection_id", None), **about)

    signal.connect(receiver, model, weak=False)


def _log_both(model: str, topic: Topic, added: str, deleted: str, **fields: str) -> None:
    _log(post_save, model, topic, added, **fields)
    _log(post_delete, model, topic, deleted, **fields)


def _log_account(instance: User, created: bool, **_: object) -> None:
    # Django keeps a new password in this attribute until it has been saved, but not a rehashed one.
    if created or getattr(instance, "_password", None) is not None:
        action = "account made" if created else "password set"
        record(Topic.ACCOUNTS, action, account=instance.username, admin=instance.is_superuser)


post_save.connect(_log_account, User)
_log_both("corpus.Grant", Topic.ROLES, "role given", "role taken away", user="user_id", role="role")
_log_both("review.Invitation", Topic.ROLES, "invited", "invitation ended", id="pk", role="role")
_log_both("api.Token", Topic.TOKENS, "token made", "token revoked", id="pk", user="user_id")
_log_both(
    "corpus.DownloadLink",
    Topic.DOWNLOADS,
    "link made",
    "link withdrawn",
    link="pk",
    release="release_id",
)
_log(post_save, "corpus.Download", Topic.DOWNLOADS, "terms accepted", id="pk", release="release_id")
_log(post_save, "corpus.Archive", Topic.FILES, "folder added", archive="pk")
_log(post_save, "corpus.Build", Topic.BUILDS, "build started", build="pk", archive="archive_id")
_log(post_save, "corpus.Release", Topic.BUILDS, "release made", release="pk", archive="archive_id")
_log(post_save, "corpus.Removal", Topic.REMOVALS, "removal upheld", removal="pk")
