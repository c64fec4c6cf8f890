"""The people who downloaded a release that held removed material, and telling them."""

from dataclasses import dataclass, field
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage, get_connection

from corpus.models import Download, Removal
from corpus.pipeline.errors import Refusal
from corpus.removal.upholding import receipt_of
from review.links import public_link
from review.requests import mail
from review.requests.models import Told

AT_ONCE = 100  # e-mails, so that the page answers before a browser gives up
SUBJECT = "Please remove some clips from a speech corpus that you downloaded"

_NOTICE = """\
Some material has been removed, at someone's request, from a speech corpus that you downloaded.

Please delete it from your copies, and do not use it or pass it on. Download the corrected release,
or save the removal list from {list}
and run: tiercel apply-removals RELEASE list.txt

If you trained a model on that release, it may have learnt from the removed material.
"""


@dataclass
class Downloader:
    name: str
    email: str
    is_told: bool
    versions: set[int] = field(default_factory=set)


def of(removal: Removal) -> list[Downloader]:
    """Each once. Whoever came after the erasing had finished got the corrected release."""
    downloads = Download.objects.filter(release__in=receipt_of(removal).releases).order_by("pk")
    if removal.finished_at:
        downloads = downloads.filter(accepted_at__lte=removal.finished_at)

    told = set(removal.told.values_list("email", flat=True))
    people: dict[str, Downloader] = {}
    for one in downloads.select_related("release", "user").defer("release__manifest"):
        name = one.name or (one.user.username if one.user else "")
        email = (one.email or (one.user.email if one.user else "")).strip()
        person = Downloader(name, email, email.lower() in told)
        people.setdefault(email.lower() or name, person).versions.add(one.release.version)
    return list(people.values())


def untold(removal: Removal) -> list[str]:
    return [one.email for one in of(removal) if not one.is_told and mail.is_address(one.email)]


def notice() -> str:
    """It says nothing of who asked, or of what went."""
    return _NOTICE.format(list=public_link("removal-list") or "whoever gave you the corpus")


def tell(removal: Removal) -> int:
    """E-mail those not yet told, each alone. Returns how many the mail server took."""
    if not settings.EMAIL_HOST:
        raise Refusal("E-mail is not set up. Copy the notice, and send it yourself.")
    if not removal.finished_at:
        raise Refusal("Wait until the erasing has finished, and the releases are corrected.")

    sent = 0
    try:
        with get_connection() as server:
            for email in untold(removal):
                try:
                    server.send_messages([EmailMessage(SUBJECT, notice(), to=[email])])
                except SMTPRecipientsRefused:
                    continue  # it stays on the list as not told
                Told.objects.get_or_create(removal=removal, email=email.lower())
                if (sent := sent + 1) == AT_ONCE:
                    break
    except OSError as error:
        raise Refusal(f"The mail server failed after {sent} e-mails: {error}") from error
    return sent
