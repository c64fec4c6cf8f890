"""Sending segments that someone came across to the review queue."""

import secrets
from collections import defaultdict
from collections.abc import Collection

from django.db import transaction

from corpus.gates import Role, visible_to
from corpus.models import Segment, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import SEGMENT_REVIEW, Reason
from corpus.pipeline.wording import counted
from corpus.rows import by_ids
from review import editing
from review.models import Action
from review.queues import SEGMENTS

MAX_SENT = 1000


@transaction.atomic
def send_to_review(user: User, segment_ids: Collection[int]) -> int:
    """They stay out of releases until someone decides. Returns how many were not there already."""
    if not 0 < len(segment_ids) <= MAX_SENT:
        raise Refusal(f"Choose from 1 to {MAX_SENT:,} lines to send.")

    theirs = SEGMENTS.every().filter(
        recording__session__collection__in=visible_to(user, Role.REVIEWER)
    )
    sendable = theirs.filter(fault="").exclude(reason__in=[*SEGMENT_REVIEW, Reason.REJECTED])

    by_collection: dict[int, list[Segment]] = defaultdict(list)
    for some in by_ids(sendable.select_related("recording__session", "tier"), segment_ids):
        for segment in some:
            by_collection[segment.recording.session.collection_id].append(segment)

    token = secrets.token_hex(8)  # by which they are undone together
    for collection_id, segments in by_collection.items():
        action = Action.objects.create(
            author=user,
            collection_id=collection_id,
            item=SEGMENTS.item(segments[0]),
            token=token,
            verdict="review",
            summary=f"Sent {counted(len(segments), 'line')} to review",
        )
        action.log(*(editing.decision_on(segment, "review") for segment in segments))
        editing.refresh_everywhere({segment.recording.key for segment in segments})
    return sum(map(len, by_collection.values()))
