"""What becomes of a person's answer: it is refused as stale, kept as an opinion, or stands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import msgspec
from django.apps import apps
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from corpus.gates import Role, has_role
from corpus.models import Collection, Decision, Recording, Segment, User
from corpus.pipeline.digests import digest
from corpus.pipeline.edits import Edit
from corpus.pipeline.errors import Refusal
from corpus.tallies.keeping import retally
from review import editing, handing_out
from review.models import Action, Claim, Comment, Sampled
from review.queues import Queue

MAX_COMMENT_LENGTH = 4000


class Stale(Refusal):
    """The item is no longer what the person saw."""


@dataclass(frozen=True)
class Answer:
    verdict: str
    summary: str
    content: object  # with the verdict, what two people must share to agree
    apply: Callable[[Action], None]


@dataclass(frozen=True)
class Sent:
    """What a page says about the answer that it sends."""

    seen: str
    token: str
    is_for_audit: bool


def seen(queue: Queue, row: Any) -> str:
    """A page sends this back with its answer."""
    latest = _standing(queue.item(row)).last()
    return digest(queue.judged(row), latest and latest.pk)


def is_saved(token: str, user: User) -> bool:
    """A page sends an answer again, with the same token, until it hears that it arrived."""
    return bool(token) and user.actions.filter(token=token).exists()


@transaction.atomic
def submit(queue: Queue, row: Any, answer: Answer, sent: Sent, user: User) -> str:
    """Returns what happened, for the person to read."""
    if is_saved(sent.token, user):
        return "Saved."
    if not queue.every().filter(pk=row.pk).exists() or sent.seen != seen(queue, row):
        raise Stale("This has changed since you opened it, so your answer was not saved.")

    item, collection = queue.item(row), queue.collection_of(row)
    action = Action.objects.create(
        author=user,
        collection=collection,
        item=item,
        token=sent.token[:32],
        verdict=answer.verdict,
        summary=answer.summary,
        signature=digest(queue.judged(row), answer.verdict, answer.content),
    )
    Claim.objects.filter(item=item).delete()

    if sent.is_for_audit:
        sampled = audited(item)
        # An audit only measures, except that what proves wrong cannot stay in a release.
        pulls = answer.verdict == "reject" and sampled.filter(machine_accepts=True).exists()
        action.set(sampled, person_accepts=answer.verdict == "accept")
        if not pulls:
            return "Noted for the audit."
    elif collection.double_review and (reason := _hold_as_opinion(action, collection)):
        return reason

    action.set(open_opinions(item), is_open=False)
    action.set(Comment.objects.filter(item=item, is_open=True), is_open=False)
    answer.apply(action)
    return answer.summary


@contextmanager
def acting(user: User, summary: str) -> Iterator[Action]:
    """For decisions outside the queues."""
    with transaction.atomic():
        yield Action.objects.create(author=user, summary=summary)


@transaction.atomic
def undo(user: User) -> Action:
    """Take back the last thing that the user did on the workbench. The log keeps it, marked."""
    action = user.actions.filter(undone_at=None).exclude(item="").order_by("pk").last()
    if not action or not action.collection or not has_role(user, action.collection, Role.REVIEWER):
        raise Refusal("There is nothing to undo.")

    later = Action.objects.filter(collection=action.collection, pk__gt=action.pk, undone_at=None)
    if later.filter(item=action.item).exists() or _is_built_upon(action):
        raise Refusal("Someone has decided on it since, so it cannot be undone. Decide it anew.")

    now = timezone.now()
    # Lines of several collections are sent to review as one action for each.
    together = user.actions.filter(Q(token=action.token) if action.token else Q(pk=action.pk))
    decisions = Decision.objects.filter(pk__in=together.values("decisions"))
    together.update(undone_at=now)
    decisions.update(undone_at=now)
    for label, pk, values in reversed(action.before):
        apps.get_model(label).objects.filter(pk=pk).update(**values)

    on_quality = decisions.filter(kind=Decision.Kind.QUALITY)
    retally(Recording.objects.filter(key__in=on_quality.values("subject")))

    on_segments = decisions.filter(kind=Decision.Kind.SEGMENT)
    editing.refresh_everywhere(set(on_segments.values_list("subject", flat=True)))
    return action


def ask(queue: Queue, row: Any, text: str, user: User) -> None:
    """Leave the item to a colleague, with a comment."""
    if not 0 < len(text.strip()) <= MAX_COMMENT_LENGTH:
        raise Refusal(f"A comment needs some text, of up to {MAX_COMMENT_LENGTH:,} characters.")

    item = queue.item(row)
    Comment.objects.get_or_create(
        collection=queue.collection_of(row), item=item, author=user, text=text.strip(), is_open=True
    )
    handing_out.skip(item, user)


def audited(item: str) -> QuerySet[Sampled]:
    return Sampled.objects.filter(item=item, person_accepts=None)


def open_opinions(item: str) -> QuerySet[Action]:
    return Action.objects.filter(item=item, is_open=True, undone_at=None).order_by("pk")


def history(queue: Queue, row: Any, user: User) -> list[Action | Comment]:
    """A second reviewer does not see the first one's opinion."""
    item = queue.item(row)
    about = Q(item=item)
    if isinstance(row, Segment):
        decided = editing.decisions_about(
            row.recording.key, row.tier.name if row.tier else "", row.span
        )
        logged = Action.decisions.through.objects.filter(
            decision__in=[*decided.values_list("pk", flat=True), row.edit_id]
        )
        about |= Q(pk__in=logged.values("action"))

    actions = Action.objects.filter(about, collection=queue.collection_of(row)).select_related(
        "author"
    )
    if open_opinions(item).count() == 1:
        actions = actions.filter(Q(is_opinion=False) | Q(author=user))
    comments = Comment.objects.filter(item=item).select_related("author")
    return sorted([*actions, *comments], key=lambda entry: entry.made_at)


def _standing(item: str) -> QuerySet[Action]:
    return Action.objects.filter(item=item, is_opinion=False, undone_at=None).order_by("pk")


def _hold_as_opinion(action: Action, collection: Collection) -> str:
    """Why the answer does not stand yet, or nothing if it does."""
    earlier = open_opinions(action.item)
    if earlier.exclude(first=None).exists():
        if not has_role(action.author, collection, Role.STEWARD):
            raise Refusal("Two reviewers disagree on this, so a steward decides.")
        return ""

    action.set(earlier.filter(author=action.author), is_open=False)
    action.first = earlier.first()
    is_agreed = bool(action.first and action.first.signature == action.signature)
    action.is_opinion = action.is_open = not is_agreed
    action.save()

    if is_agreed:
        return ""
    return "You disagree, so a steward decides." if action.first else "Saved for a second opinion."


def _is_built_upon(action: Action) -> bool:
    """Whether a later decision is about the parts of this one's edit."""
    for edit in action.decisions.filter(kind=Decision.Kind.SEGMENT, detail__isnull=False):
        for part in msgspec.convert(edit.detail, Edit).parts:
            later = editing.decisions_about(edit.subject, edit.name, part.span).filter(
                pk__gt=edit.pk
            )
            if later.filter(undone_at=None).exists():
                return True
    return False
