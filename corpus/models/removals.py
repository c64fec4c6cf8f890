"""What someone has asked to have removed, and what became of it."""

from django.conf import settings
from django.db import models

from corpus.models.releases import Release


class Hold(models.Model):
    """Some material of one collection. The narrowest field that is set says which."""

    class State(models.TextChoices):
        PROPOSED = "proposed", "Waiting for a steward to confirm it"
        ACTIVE = "active", "Kept out of releases until someone decides"
        LIFTED = "lifted"
        UPHELD = "upheld", "Removed"

    collection = models.ForeignKey("Collection", models.PROTECT, related_name="holds")
    language = models.ForeignKey("Language", models.PROTECT, null=True, related_name="holds")
    speaker = models.TextField(help_text="A name, as the metadata or a tier gives it")
    session = models.ForeignKey("Session", models.PROTECT, null=True, related_name="holds")
    recording = models.ForeignKey("Recording", models.PROTECT, null=True, related_name="holds")
    start_ms = models.IntegerField(null=True)
    end_ms = models.IntegerField(null=True)

    state = models.CharField(max_length=8, choices=State, default=State.PROPOSED)
    removal = models.ForeignKey("Removal", models.PROTECT, null=True, related_name="holds")
    made_at = models.DateTimeField(auto_now_add=True)

    @property
    def kind(self) -> str:
        fields = {
            "stretch": self.end_ms,
            "recording": self.recording_id,
            "session": self.session_id,
            "speaker": self.speaker,
            "language": self.language_id,
        }
        return next((kind for kind, value in fields.items() if value), "collection")


class Removal(models.Model):
    """The database's side of a tombstone in the ledger."""

    key = models.CharField(max_length=32, unique=True)
    follows = models.CharField(
        max_length=32, default="", help_text="The key of one that it adds copies to"
    )
    last_recording = models.BigIntegerField(
        default=0, help_text="Any with a higher id is new since"
    )
    reason = models.TextField()
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    made_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True, help_text="Until then, erasing goes on")
    receipt = models.JSONField(help_text="A `corpus.removal.receipts.Receipt`")
    releases = models.ManyToManyField(Release, related_name="removals", help_text="Corrected")
