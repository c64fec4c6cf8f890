"""How well review is going: open questions, agreement between people, and audits of the machine."""

import random
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Collection, Tier
from corpus.pipeline.errors import Refusal
from corpus.pipeline.proportions import kappa, wilson
from corpus.pipeline.reasons import Reason
from corpus.pipeline.subsets import LABELLED
from review import queues
from review.models import Action, Audit, Comment, Sampled
from review.queues import Collections

MAX_SAMPLE = 1000


@dataclass(frozen=True)
class Share:
    hits: int
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.hits / self.total

    @property
    def interval(self) -> tuple[float, float]:
        low, high = wilson(self.hits, self.total)
        return 100 * low, 100 * high


@dataclass(frozen=True)
class Findings:
    audit: Audit
    accepts: Share
    rejects: Share
    unanswered: int
    wrong: list[str]  # items


def questions(collections: Collections) -> QuerySet[Comment]:
    return Comment.objects.filter(collection__in=collections, is_open=True).order_by("pk")


def first_opinions(collections: Collections) -> QuerySet[Action]:
    """Those that wait for a second."""
    opinions = Action.objects.filter(collection__in=collections, is_open=True, undone_at=None)
    return opinions.exclude(item__in=disagreements(collections).values("item")).order_by("pk")


def disagreements(collections: Collections) -> QuerySet[Action]:
    """The second of each two opinions that differ."""
    opinions = Action.objects.filter(collection__in=collections, is_open=True, undone_at=None)
    return opinions.exclude(first=None).order_by("pk")


def waiting_counts(collections: Collections) -> dict[str, int]:
    """By each queue's name, and of `questions` and `disagreements`."""
    counts = {name: queue.count(collections) for name, queue in queues.QUEUES.items()}
    return counts | {one.__name__: one(collections).count() for one in (questions, disagreements)}


@transaction.atomic
def set_double_review(collection: Collection, is_on: bool) -> None:
    """Once it is off, an item with only opinions goes back to its queue for anyone."""
    Collection.objects.filter(pk=collection.pk).update(double_review=is_on)
    if not is_on:
        collection.actions.filter(is_open=True).update(is_open=False)


def agreement(collection: Collection) -> tuple[Share, float | None]:
    """How often a second reviewer did just what the first did, and kappa for their verdicts."""
    seconds = collection.actions.filter(undone_at=None).exclude(first=None)
    rows = list(seconds.values_list("first__verdict", "verdict", "is_opinion"))
    agreed = sum(not is_opinion for *_, is_opinion in rows)
    return Share(agreed, len(rows)), kappa([row[:2] for row in rows])


@transaction.atomic
def start_audit(collection: Collection, queue: queues.Queue, size: int) -> Audit:
    """Draw up to `size` of the machine's accepts and as many of its rejects, shuffled together."""
    if not 1 <= size <= MAX_SAMPLE:
        raise Refusal(f"An audit draws from 1 to {MAX_SAMPLE:,} of each.")

    rows = queue.with_items(queue.every().filter(**{queue.collection: collection}))
    if queue is queues.TIERS:
        rows = rows.filter(is_decided=False, annotations__gt=0)
        sides = rows.filter(outcome=Tier.Outcome.ACCEPT), rows.filter(outcome=Tier.Outcome.REJECT)
    else:
        rows = rows.filter(checked=False, subset=LABELLED)
        sides = rows.filter(reason=Reason.READY), rows.filter(reason=Reason.FAILS_CHECKS)

    drawn = [
        (item, accepts)
        for side, accepts in zip(sides, (True, False), strict=True)
        for item in side.order_by("?").values_list("item", flat=True)[:size]
    ]
    if not drawn:
        raise Refusal("The machine has decided nothing there.")

    random.shuffle(drawn)
    audit = Audit.objects.create(collection=collection, queue=queue.name)
    Sampled.objects.bulk_create(
        Sampled(audit=audit, item=item, machine_accepts=accepts) for item, accepts in drawn
    )
    return audit


def findings(audit: Audit) -> Findings:
    sample = list(audit.sample.all())
    answered = [one for one in sample if one.person_accepts is not None]

    def share(machine_accepts: bool) -> Share:
        own = [one for one in answered if one.machine_accepts == machine_accepts]
        return Share(sum(one.person_accepts == machine_accepts for one in own), len(own))

    wrong = [one.item for one in answered if one.person_accepts != one.machine_accepts]
    return Findings(audit, share(True), share(False), len(sample) - len(answered), wrong)
