"""How a team works through its queues. An `item` is a queue's name and a slug: "tiers/12"."""

from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import QuerySet

from corpus.models import Collection, Decision, Grant
from review.requests import models as _of_requests  # noqa: F401
from review.throttle import Attempt  # noqa: F401

USER = settings.AUTH_USER_MODEL


class Action(models.Model):
    """One thing that a person did, with the decisions that it made. It is undone as a whole."""

    author = models.ForeignKey(USER, models.PROTECT, related_name="actions")
    collection = models.ForeignKey(Collection, models.PROTECT, null=True, related_name="actions")
    item = models.CharField(max_length=80, db_index=True)
    token = models.CharField(
        max_length=32, db_index=True, help_text="The page's own, for resending"
    )
    verdict = models.TextField()
    summary = models.TextField(help_text="For people to read")
    signature = models.CharField(
        max_length=32, help_text="Equal where two people did just the same"
    )

    is_opinion = models.BooleanField(default=False, help_text="It alone decides nothing")
    is_open = models.BooleanField(default=False, help_text="An opinion on an item still undecided")
    first = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", help_text="The opinion that it seconds"
    )

    decisions = models.ManyToManyField(Decision, related_name="+")
    before = models.JSONField(
        default=list, help_text="Model, id and fields of each row that it set"
    )
    made_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)

    def log(self, *decisions: Decision) -> None:
        for decision in decisions:
            decision.author = self.author
        self.decisions.add(*Decision.objects.bulk_create(decisions))

    def set(self, rows: QuerySet[Any], **values: object) -> None:
        """Show a decision's effect ahead of the next build, in a way that can be undone."""
        label = rows.model._meta.label
        if before := [[label, old.pop("pk"), old] for old in rows.values("pk", *values)]:
            self.before += before
            self.save(update_fields=["before"])
            rows.update(**values)


class Claim(models.Model):
    """An item that has been handed to someone, and so to nobody else."""

    item = models.CharField(max_length=80, unique=True)
    user = models.ForeignKey(USER, models.CASCADE, related_name="claims")
    until = models.DateTimeField()


class Skip(models.Model):
    item = models.CharField(max_length=80)
    user = models.ForeignKey(USER, models.CASCADE, related_name="skips")

    class Meta:
        unique_together = [("user", "item")]


class Comment(models.Model):
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="comments")
    item = models.CharField(max_length=80, db_index=True)
    author = models.ForeignKey(USER, models.PROTECT, related_name="comments")
    text = models.TextField()
    is_open = models.BooleanField(default=True, help_text="Its item is still undecided")
    made_at = models.DateTimeField(auto_now_add=True)


class Audit(models.Model):
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="audits")
    queue = models.CharField(max_length=12)
    made_at = models.DateTimeField(auto_now_add=True)


class Sampled(models.Model):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="sample")
    item = models.CharField(max_length=80, db_index=True)
    machine_accepts = models.BooleanField()
    person_accepts = models.BooleanField(null=True)


class Invitation(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="invitations")
    role = models.IntegerField(choices=Grant.Role)
    token_digest = models.CharField(max_length=32, unique=True)
    invited_by = models.ForeignKey(USER, models.CASCADE, related_name="invitations")
    expires_at = models.DateTimeField()
