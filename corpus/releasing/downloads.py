"""Who may download a release, on what terms, and for how long."""

import secrets
from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.contrib.auth.models import AnonymousUser
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from corpus.gates import Role, visible_to
from corpus.models import (
    Archive,
    Decision,
    Download,
    DownloadLink,
    Hold,
    Release,
    Removal,
    RightsChange,
    Tally,
    User,
)
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import Reason
from corpus.releasing.withholding import bars_on
from corpus.rights.changing import end_embargoes

VALID_FOR = timedelta(days=30)
MAX_TEXT = 200
MAX_ACCEPTANCES = 100  # with one link

_SALT = "download"


def releases_for(user: User | AnonymousUser, least: Role = Role.VIEWER) -> QuerySet[Release]:
    """Those in which the user has a role on every collection. A private one needs a steward's."""
    if isinstance(user, User) and user.is_active and user.is_superuser:
        return Release.objects.all()

    held = Tally.objects.filter(release=OuterRef("pk"), outcome=Reason.READY)

    def has_all(role: Role) -> Q:
        return Q(~Exists(held.exclude(collection__in=visible_to(user, role))))

    is_theirs = has_all(max(least, Role.STEWARD)) | (Q(is_private=False) & has_all(least))
    return Release.objects.filter(Exists(held), is_theirs)


def make_link(release: Release, label: str, by: User) -> str:
    """Returns its token, of which only a digest is kept."""
    if not by.is_superuser:
        raise Refusal("Only an admin can make a download link.")
    if release.is_private:
        raise Refusal("A private release is not for distribution.")

    token = secrets.token_urlsafe(24)
    release.links.create(
        token_digest=digest(token),
        label=_short(label, "Say whom the link is for"),
        made_by=by,
        expires_at=timezone.now() + VALID_FOR,
    )
    return token


def live_links() -> QuerySet[DownloadLink]:
    """One lapses with its time, or when its maker is no longer an admin."""
    return DownloadLink.objects.filter(
        expires_at__gt=timezone.now(), made_by__is_superuser=True, made_by__is_active=True
    )


def link_with(token: str) -> DownloadLink | None:
    return live_links().filter(token_digest=digest(token)).first()


def accept_terms(release: Release, by: User | DownloadLink, name: str, email: str) -> Download:
    """Someone with no account must say who they are, so that they can be told of removals."""
    if isinstance(by, User):
        if not releases_for(by).filter(pk=release.pk).exists():
            raise Refusal("You need a role on every collection in this release.")
        download = Download(release=release, user=by)
        name, email = name.strip() or by.get_full_name() or by.username, email.strip() or by.email
    else:
        if by.release_id != release.pk or by.downloads.count() >= MAX_ACCEPTANCES:
            raise Refusal("This link cannot be used any more. Ask for a new one.")
        download = Download(release=release, link=by)

    download.name, download.email = _short(name, "Give your name"), email.strip()
    if download.email or download.link:
        try:
            validate_email(download.email)
        except ValidationError:
            raise Refusal("Give an e-mail address, so that you can be told of removals.") from None

    check_open(release)
    download.save()
    return download


def ticket_for(download: Download) -> str:
    """It stands in a download's address, so that programs such as curl can resume one."""
    return signing.dumps([download.pk, download.accepted_at.isoformat()], salt=_SALT)


def download_with(ticket: str) -> Download | None:
    """A ticket lapses with its time, or with the roles or link that it came by."""
    try:
        pk, accepted_at = signing.loads(ticket, salt=_SALT, max_age=VALID_FOR)
    except signing.BadSignature:
        return None

    downloads = Download.objects.select_related("release", "user").defer("release__manifest")
    found = downloads.filter(pk=pk, accepted_at=accepted_at).first()
    return found if found and _is_entitled(found) else None


def check_open(release: Release) -> None:
    end_embargoes()
    if bars_on(release):
        raise Refusal(
            "This release cannot be downloaded now: it holds material that has since been "
            "withheld. Try later, or ask for a newer version."
        )


def while_open(release: Release, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Ends early if the release is barred or corrected while it is being sent."""
    removals, state = Removal.objects.count(), None
    try:
        for chunk in chunks:
            before, state = state, _gate_state(release)
            if Removal.objects.count() != removals or (state != before and bars_on(release)):
                return
            yield chunk
    except FileNotFoundError:  # a removal has just deleted the export
        return


def _gate_state(release: Release) -> object:
    """Changes with all that can bar it, and is far quicker to read than the gate."""
    return (
        list(Hold.objects.filter(state=Hold.State.ACTIVE).order_by("pk").values_list("pk")),
        RightsChange.objects.aggregate(Max("pk")),
        Decision.objects.aggregate(Max("pk")),
        Archive.objects.values_list("catalogued").get(pk=release.archive_id),
    )


def _is_entitled(download: Download) -> bool:
    if download.user:
        return releases_for(download.user).filter(pk=download.release_id).exists()
    return live_links().filter(pk=download.link_id or 0).exists()


def _short(text: str, request: str) -> str:
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_TEXT:
        raise Refusal(f"{request}, in at most {MAX_TEXT} characters.")
    return text
