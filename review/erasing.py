"""Taking removed material out of what reviewers wrote about it."""

from collections.abc import Iterator, Sequence

from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session

from corpus.models import Recording, Tier
from corpus.pipeline.spans import Span
from corpus.removal.extent import Extent
from corpus.removal.pairings import Pairings
from review import queues
from review.models import Action, Comment

_BLANK = {"summary": "Removed on request", "signature": "", "before": [], "is_open": False}


def erase(extent: Extent, blanked_decisions: Sequence[int]) -> None:
    Action.objects.filter(decisions__in=blanked_decisions).update(**_BLANK)

    recordings = {recording.pk: recording for recording in extent.recordings}
    about_them = {item for one in extent.recordings for item in _items_of(one, extent.pairings)}

    def is_affected(item: str, is_anywhere: bool = False) -> bool:
        queue, _, slug = item.partition("/")
        numbers = queues.SEGMENTS.numbers_in(slug) if queue == queues.SEGMENTS.name else []
        if numbers and (recording := recordings.get(numbers[0])):
            return is_anywhere or extent.overlaps(recording.key, Span(*numbers[1:3]))
        return False

    # An opinion or a comment may quote the lines round its own.
    actions = Action.objects.values_list("pk", "item", "is_opinion")
    ids = [pk for pk, item, is_opinion in actions.iterator() if is_affected(item, is_opinion)]
    Action.objects.filter(pk__in=ids).update(**_BLANK)

    comments = Comment.objects.values_list("pk", "item")
    ids = [pk for pk, item in comments if item in about_them or is_affected(item, is_anywhere=True)]
    Comment.objects.filter(pk__in=ids).delete()

    _close_answers_about(list(filter(extent.is_whole, extent.recordings)), extent.pairings)
    _drop_unread_messages()


def _close_answers_about(recordings: Sequence[Recording], pairings: Pairings) -> None:
    """They name its files and tiers. An undo may still need what they set in other files."""
    items = {item for recording in recordings for item in _items_of(recording, pairings)}
    keys = {recording.key for recording in recordings}  # a pairing's verdict is one

    actions = Action.objects.values_list("pk", "item", "verdict")
    ids = [pk for pk, item, verdict in actions.iterator() if item in items or verdict in keys]
    Action.objects.filter(pk__in=ids).update(summary=_BLANK["summary"], is_open=False)


def _items_of(recording: Recording, pairings: Pairings) -> Iterator[str]:
    for queue in (queues.VERSIONS, queues.QUALITY, queues.LANGUAGES):
        yield queue.item(recording)

    annotated = pairings.transcripts_of(recording)
    for queue in (queues.PAIRINGS, queues.TIMINGS):
        yield from map(queue.item, annotated)
    yield from map(queues.TIERS.item, Tier.objects.filter(annotation_file__in=annotated).only("pk"))


def _drop_unread_messages() -> None:
    """“Corrected to …” waits in a session until its next page."""
    for session in Session.objects.all():
        content = session.get_decoded()
        if content.pop("_messages", None):
            session.session_data = SessionStore().encode(content)
            session.save()
