"""Taking removed material out of what reviewers wrote about it."""

from collections.abc import Iterator, Sequence

from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session

from corpus.models import Decision, Recording, Tier
from corpus.pipeline.spans import Span
from corpus.removal.extent import Extent
from corpus.rows import by_ids
from review import queues
from review.models import Action, Comment

_BLANK = {"summary": "Removed on request", "signature": "", "before": [], "is_open": False}


def erase(extent: Extent, blanked_decisions: Sequence[int]) -> None:
    for some in by_ids(Decision.objects.all(), blanked_decisions):
        Action.objects.filter(decisions__in=some).update(**_BLANK)

    recordings = {recording.pk: recording for recording in extent.recordings}
    about_them = {item for recording in extent.recordings for item in _items_of(recording)}

    def is_affected(item: str, is_anywhere: bool = False) -> bool:
        queue, _, slug = item.partition("/")
        numbers = queues.SEGMENTS.numbers_in(slug) if queue == queues.SEGMENTS.name else []
        if numbers and (recording := recordings.get(numbers[0])):
            return is_anywhere or extent.overlaps(recording.key, Span(*numbers[1:3]))
        return False

    # An opinion or a comment may quote the lines round its own.
    actions = Action.objects.values_list("pk", "item", "is_opinion")
    ids = [pk for pk, item, is_opinion in actions.iterator() if is_affected(item, is_opinion)]
    for some_actions in by_ids(Action.objects.all(), ids):
        some_actions.update(**_BLANK)

    comments = Comment.objects.values_list("pk", "item")
    ids = [pk for pk, item in comments if item in about_them or is_affected(item, is_anywhere=True)]
    for some_comments in by_ids(Comment.objects.all(), ids):
        some_comments.delete()

    _close_answers_about(list(filter(extent.is_whole, extent.recordings)))
    _drop_unread_messages()


def _close_answers_about(recordings: Sequence[Recording]) -> None:
    """They name its files and tiers. An undo may still need what they set in other files."""
    items = {item for recording in recordings for item in _items_of(recording)}
    keys = {recording.key for recording in recordings}  # a pairing's verdict is one

    actions = Action.objects.values_list("pk", "item", "verdict")
    ids = [pk for pk, item, verdict in actions.iterator() if item in items or verdict in keys]
    for some in by_ids(Action.objects.all(), ids):
        some.update(summary=_BLANK["summary"], is_open=False)


def _items_of(recording: Recording) -> Iterator[str]:
    for queue in (queues.VERSIONS, queues.QUALITY, queues.LANGUAGES):
        yield queue.item(recording)
    for queue in (queues.PAIRINGS, queues.TIMINGS):
        yield from map(queue.item, recording.annotation_files.only("pk"))
    yield from map(
        queues.TIERS.item, Tier.objects.filter(annotation_file__recording=recording).only("pk")
    )


def _drop_unread_messages() -> None:
    """“Corrected to …” waits in a session until its next page."""
    for session in Session.objects.all():
        content = session.get_decoded()
        if content.pop("_messages", None):
            session.session_data = SessionStore().encode(content)
            session.save()
