"""Private links with which someone who has no account hears one recording, or a stretch of it."""

import io
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from corpus import playback
from corpus.gates import Role, has_role
from corpus.models import Hold, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span
from corpus.removal import holds
from review import throttle
from review.requests.inbox import stewarded
from review.requests.models import ListeningLink, RemovalRequest

MAX_DAYS = 90
PART_MS = 60_000
FETCHES = throttle.Limit("parts", 1000, timedelta(hours=1))  # a phone fetches a part in pieces

_RATE = 16_000
_COMPRESSION = 0.9  # gives 24 kbit/s at that rate


def make(stretch: Hold, days: int, by: User, request: RemovalRequest | None) -> ListeningLink:
    """`stretch` is unsaved, and names a recording. A request's page shows its links."""
    recording = stretch.recording
    if not (recording and has_role(by, recording.session.collection, Role.STEWARD)):
        raise Refusal("Choose a recording of a collection that you are a steward of.")
    if not 1 <= days <= MAX_DAYS:
        raise Refusal(f"A link lasts from 1 to {MAX_DAYS} days.")
    holds.check(stretch)

    return ListeningLink.objects.create(
        recording=recording,
        start_ms=stretch.start_ms or 0,
        end_ms=stretch.end_ms or recording.duration_ms,
        request=request,
        made_by=by,
        expires_at=timezone.now() + timedelta(days),
    )


def current() -> QuerySet[ListeningLink]:
    links = ListeningLink.objects.filter(expires_at__gt=timezone.now())
    return links.exclude(recording__exclusion__in=[Reason.GONE, Reason.REMOVED]).order_by("pk")


def links_for(user: User) -> QuerySet[ListeningLink]:
    return current().filter(recording__session__collection__in=stewarded(user))


def revoke(link_id: int, by: User) -> None:
    links_for(by).filter(pk=link_id).delete()


def token_of(link: ListeningLink) -> str:
    """Worked out from the home's secret key, so the database holds none of it."""
    said = f"{link.pk} {link.recording_id} {link.expires_at.timestamp()}"
    return f"{link.pk}-{salted_hmac('listening', said, algorithm='sha256').hexdigest()[:32]}"


def opened(token: str) -> ListeningLink | None:
    """It lapses with its time, or with its sender's role."""
    number = token.partition("-")[0]
    link = current().filter(pk=int(number[:15]) if number.isdecimal() else 0).first()
    if not (link and constant_time_compare(token, token_of(link))):
        return None
    return link if has_role(link.made_by, link.recording.session.collection, Role.STEWARD) else None


def parts(link: ListeningLink) -> list[Span]:
    end = min(link.end_ms, link.recording.duration_ms)
    return [Span(start, min(start + PART_MS, end)) for start in range(link.start_ms, end, PART_MS)]


def audio(link: ListeningLink, part: Span) -> bytes:
    """MP3, which the oldest phones play, at a tenth of the size of a release's FLAC."""
    import soundfile
    import soxr

    throttle.spend(FETCHES.of(link.pk))
    samples, rate = soundfile.read(io.BytesIO(playback.clip(link.recording, part, None)))

    mp3 = io.BytesIO()
    options = {"compression_level": _COMPRESSION, "bitrate_mode": "CONSTANT"}
    soundfile.write(mp3, soxr.resample(samples, rate, _RATE), _RATE, format="MP3", **options)
    return mp3.getvalue()
