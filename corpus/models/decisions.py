"""What people decided. No row here points at a derived row, so the log outlives every rebuild."""

from django.conf import settings
from django.db import models


class Decision(models.Model):
    """The latest entry on a subject stands, for as long as its digest fits what is there."""

    class Kind(models.TextChoices):
        TIER = "tier"  # subject: annotation file key; verdict: accept or reject
        SEGMENT = "segment"  # subject: recording key; verdict: accept, reject or review
        PAIRING = "pairing"  # subject: annotation file key; verdict: recording key, or empty
        TIMING = "timing"  # subject: annotation file key; verdict: accept or reject
        VERSION = "version"  # subject: recording key; verdict: annotation file key
        QUALITY = "quality"  # subject: recording key; verdict: accept or reject
        FIELD = "field"  # subject: recording key; name: sheet column; verdict: value, or empty
        LANGUAGE = "language"  # subject: collection id; name: as deposited; verdict: code
        CHECK = "check"  # subject: collection id; name: the check; verdict: dismissed, or empty
        ACCESS = "access"  # subject: archive id; name: the term; verdict: access level
        GENRE = "genre"  # subject: archive id; name: the genre; verdict: domain

    archive = models.ForeignKey(
        "Archive", models.PROTECT, related_name="decisions", help_text="Where it was made"
    )
    kind = models.CharField(max_length=8, choices=Kind)
    subject = models.CharField(max_length=20)
    name = models.TextField(help_text="The tier, column or term within the subject")
    recording_key = models.CharField(max_length=16, db_index=True)
    start_ms = models.IntegerField(null=True)
    end_ms = models.IntegerField(null=True)
    digest = models.CharField(max_length=32, help_text="Of what was judged")
    verdict = models.TextField()
    detail = models.JSONField(null=True, help_text="A segment's edit, or what a tier was like")

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="decisions")
    made_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["kind", "subject"], name="decision_on_subject")]

    @classmethod
    def standing(cls, **filters: object) -> "models.QuerySet[Decision]":
        """Those not undone, oldest first."""
        return cls.objects.filter(undone_at=None, **filters).order_by("pk")

    @classmethod
    def binding(cls, archive_id: int) -> "models.QuerySet[Decision]":
        """The archive's own. An admin of everything also decides for copies in other archives."""
        return cls.standing().filter(
            models.Q(archive=archive_id) | models.Q(author__is_superuser=True)
        )

    @property
    def summary(self) -> str:
        """The verdict, without the keys that mean nothing to a reader."""
        if self.kind in (self.Kind.PAIRING, self.Kind.VERSION):
            return "chosen" if self.verdict else "none"
        if self.kind == self.Kind.SEGMENT and self.detail:
            return "corrected"
        return self.verdict or "taken back"
