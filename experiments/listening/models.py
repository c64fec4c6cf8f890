"""Listening tests and their ratings. They hold no sound or text: each system keeps its own."""

from django.conf import settings
from django.db import models

from corpus.pipeline.opinions.design import Item
from experiments.synthesis.models import System, Utterance


class ListeningTest(models.Model):
    name = models.TextField()
    systems = models.ManyToManyField(System, related_name="+", help_text="They say who may see it")
    languages = models.JSONField(help_text="Their codes")
    ratings_per_clip = models.IntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    is_closed = models.BooleanField(default=False)


class Stimulus(models.Model):
    """One system saying one sentence. Its ratings outlive the system's deletion."""

    test = models.ForeignKey(ListeningTest, models.CASCADE, related_name="stimuli")
    utterance = models.ForeignKey(Utterance, models.SET_NULL, null=True, related_name="+")
    system_number = models.BigIntegerField()
    system_name = models.TextField()
    language = models.TextField()
    sentence = models.IntegerField(help_text="Its number in the test")
    prompt_id = models.TextField()
    voice_id = models.TextField()
    longest_ms = models.IntegerField(help_text="Of all the systems' clips of its sentence")

    @property
    def item(self) -> Item:
        return Item(self.pk, self.system_number, self.language, self.sentence)


class Listener(models.Model):
    """Whoever has one link. Nothing else is known of them."""

    test = models.ForeignKey(ListeningTest, models.CASCADE, related_name="listeners")
    number = models.IntegerField(help_text="In its test")
    language = models.TextField(default="", help_text="Empty for all of the test's")
    invited_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    is_revoked = models.BooleanField(default=False)


class Rating(models.Model):
    """Until it has a score, it keeps one of the clip's places for its listener."""

    listener = models.ForeignKey(Listener, models.CASCADE, related_name="ratings")
    stimulus = models.ForeignKey(Stimulus, models.CASCADE, related_name="ratings")
    kept_until = models.DateTimeField()
    heard_at = models.DateTimeField(null=True, help_text="The soonest that it can have ended")
    score = models.SmallIntegerField(null=True)
    rated_at = models.DateTimeField(null=True)

    class Meta:
        unique_together = [("listener", "stimulus")]
