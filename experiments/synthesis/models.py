"""Systems that speak a release's test prompts, and what each made of every prompt."""

from functools import cached_property
from pathlib import Path

import msgspec
from django.db import models

from corpus import home
from corpus.pipeline.scoring.speech import SpeechScores
from experiments.runs.clips import Shelf
from experiments.runs.models import Run

SPOKEN = "spoken"  # the folder of the home that has their sound


class System(models.Model):
    """Its run has its name, release, state and material, and says who may see it."""

    class Kind(models.TextChoices):
        TRAINED = "trained", "Fine-tuned here"
        MODEL = "model", "A model as it is"
        OUTSIDE = "outside", "Made elsewhere"
        REAL = "real", "The real recordings"

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="system")
    kind = models.CharField(max_length=7, choices=Kind)
    restarts = models.IntegerField(default=0, help_text="Its run's, when its model spoke")

    judges = models.JSONField(default=dict, help_text="The models that measure it")
    absent = models.JSONField(default=dict, help_text="Why each measure that it lacks is absent")
    summary = models.JSONField(null=True, help_text="Its scores; none until it has been scored")

    @cached_property
    def scores(self) -> SpeechScores | None:
        return msgspec.convert(self.summary, SpeechScores) if self.summary else None

    @property
    def folder(self) -> Path:
        return home.folder() / SPOKEN / self.run.key


class Utterance(models.Model):
    """One test prompt, as a system spoke it. It goes when either of its two clips is removed."""

    system = models.ForeignKey(System, models.CASCADE, related_name="utterances")
    language = models.TextField()
    prompt_id = models.TextField(help_text="Of the clip whose text it says")
    recording_key = models.TextField(help_text="That clip's")
    voice_id = models.TextField(help_text="Of the clip whose voice it was to have, if any")
    voice_recording_key = models.TextField()

    text = models.TextField()
    ms = models.IntegerField(default=0, help_text="The length of its sound; 0 if it has none")
    fault = models.TextField(default="", help_text="Why the system gave none")

    measures = models.JSONField(null=True, help_text="None until it has been measured")
    real = models.JSONField(null=True, help_text="The same measures, of the real recording")

    class Meta:
        unique_together = [("system", "prompt_id")]

    @property
    def file(self) -> Path:
        """FLAC, mono, at the rate and level of a release's clips."""
        return Shelf(self.system.folder).sound_file(self.prompt_id)
