"""What a removal does to requests, whether it is new, an admin's own, or replayed on a backup."""

from collections.abc import Sequence

from corpus.models import Hold
from corpus.removal.extent import Extent
from corpus.removal.scopes import recordings_of
from review.requests import deciding, inbox
from review.requests.models import Message, RemovalRequest


def erase(extent: Extent, blanked_decisions: Sequence[int]) -> None:
    """An open request keeps its words until it is decided, since it may ask for more."""
    for hold in Hold.objects.filter(state=Hold.State.UPHELD, requests__referrals__is_open=True):
        for request in hold.requests.exclude(messages__removal=hold.removal_id):
            _record(request, hold)

    sessions = {recording.session_id for recording in extent.recordings}
    collections = {recording.session.collection_id for recording in extent.recordings}
    settled = RemovalRequest.objects.exclude(state=RemovalRequest.State.OPEN)
    for hold in Hold.objects.filter(collection__in=collections, requests__in=settled):
        if not sessions.isdisjoint(recordings_of(hold).values_list("session", flat=True)):
            for request in settled.filter(holds=hold):
                deciding.blank(request)


def _record(request: RemovalRequest, hold: Hold) -> None:
    author = hold.removal.author if hold.removal else None
    deciding.blank(request)
    Message.objects.create(
        request=request, author=author, kind=Message.Kind.UPHELD, removal=hold.removal
    )

    upheld = request.holds.filter(removal=hold.removal_id).values("collection")
    left = request.holds.filter(state__in=inbox.UNDECIDED).values("collection")
    request.links.filter(recording__session__collection__in=upheld).delete()
    deciding.close(
        request, request.referrals.filter(collection__in=upheld).exclude(collection__in=left)
    )
