"""Machine text. It has tables of its own, so that nothing takes it for a segment's."""

from django.conf import settings
from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver

from corpus.pipeline.spans import Span
from experiments.runs.models import Run


class Draft(models.Model):
    """The latest guess at an untranscribed clip. It names times, and so outlives a rebuild."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="drafts")
    recording = models.ForeignKey(
        "corpus.Recording", models.CASCADE, related_name="drafts", db_index=False
    )
    audio = models.CharField(max_length=32, help_text="Digest of the file that was heard")
    start_ms = models.IntegerField()
    end_ms = models.IntegerField()
    text = models.TextField()
    confidence = models.FloatField(help_text="The mean probability of its tokens")
    doubt = models.CharField(max_length=12, help_text="The safeguard that it failed, if any")

    class Meta:
        indexes = [models.Index(fields=["recording", "start_ms"], name="draft_in_time")]

    @property
    def span(self) -> Span:
        return Span(self.start_ms, self.end_ms)


class Drafting(models.Model):
    """An order to draft a language. One with an archive first builds that, and gets a model."""

    build = models.OneToOneField("corpus.Build", models.CASCADE, related_name="drafting")
    language = models.ForeignKey("corpus.Language", models.CASCADE, related_name="draftings")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    archive = models.ForeignKey("corpus.Archive", models.CASCADE, null=True, related_name="+")
    model = models.TextField(help_text="To start from; empty for the one that suits the machine")
    changes = models.JSONField(default=dict, help_text="To that model's training settings")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="draftings")


class Trial(models.Model):
    """Retraining a run with more and more of its own transcriptions."""

    build = models.OneToOneField("corpus.Build", models.CASCADE, related_name="trial")
    run = models.ForeignKey(Run, models.CASCADE, related_name="trials")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    changes = models.JSONField(default=dict, help_text="To the run's training settings")
    is_continued = models.BooleanField(help_text="From the run's weights, not its pretrained ones")


class Arm(models.Model):
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="arms")
    percent = models.IntegerField(help_text="Of each language's pseudo-labels, the surest first")
    run = models.OneToOneField(Run, models.SET_NULL, null=True, related_name="arm")


class PseudoLabel(models.Model):
    """What a run made of an unlabelled clip of its release."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="pseudo_labels", db_index=False)
    clip = models.CharField(max_length=60, help_text="Its id in the release")
    recording_key = models.CharField(max_length=16, db_index=True)
    language = models.TextField()
    text = models.TextField()
    confidence = models.FloatField()
    doubt = models.CharField(max_length=12)

    class Meta:
        unique_together = [("run", "clip")]


@receiver(post_save, sender=Run)
def _forget_what_it_wrote(instance: Run, **_: object) -> None:
    """A model that learnt from removed material may have repeated it anywhere."""
    if instance.withdrawn_at:
        instance.drafts.all().delete()
        instance.pseudo_labels.all().delete()
