"""What a steward has recorded about a collection, beside its recordings' own metadata."""

from django.conf import settings
from django.db import models


class Rights(models.Model):
    """Only `corpus.rights` writes these, so that the derived fields and the tallies keep up."""

    collection = models.OneToOneField(
        "Collection", models.CASCADE, primary_key=True, related_name="rights"
    )
    permanent_id = models.TextField()
    steward = models.TextField()
    access = models.CharField(max_length=8, help_text="open, user, closed or empty")
    licence = models.TextField()
    licence_allows = models.BooleanField(default=False, help_text="It is known to allow a corpus")

    permitted_by = models.TextField(help_text="Never published, since it may name a participant")
    permitted_on = models.DateField(null=True)
    may_redistribute = models.BooleanField(default=False)
    may_train = models.BooleanField(default=False)
    may_synthesise = models.BooleanField(default=False)

    embargo_until = models.DateField(null=True, help_text="Its last day")
    is_embargoed = models.BooleanField(default=False, help_text="As the tallies have it")
    withheld = models.TextField(help_text="Domains, divided by semicolons")
    notices = models.TextField()
    citation = models.TextField()

    @property
    def withheld_domains(self) -> list[str]:
        return self.withheld.split("; ") if self.withheld else []


class RightsChange(models.Model):
    collection = models.ForeignKey("Collection", models.CASCADE, related_name="rights_changes")
    field = models.CharField(max_length=20)
    before = models.TextField()
    after = models.TextField()
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Nobody, if it came with recordings from another collection",
    )
    made_at = models.DateTimeField(auto_now_add=True)


class Covered(models.Model):
    """The rights that a recording was last under, so that it cannot be moved out from them."""

    recording = models.OneToOneField(
        "Recording", models.CASCADE, primary_key=True, related_name="covered"
    )
    rights = models.ForeignKey(Rights, models.CASCADE, related_name="+")


class TextRules(models.Model):
    """What makes a collection's `text_normalised`, if not the default rules."""

    collection = models.OneToOneField(
        "Collection", models.CASCADE, primary_key=True, related_name="text_rules"
    )
    names = models.JSONField()
