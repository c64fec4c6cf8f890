"""Systems that speak a release's test prompts, and what each made of every prompt."""

import shutil
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from django.db import models, transaction
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from msgspec import Struct

from corpus import home
from corpus.pipeline.digests import digest
from corpus.pipeline.scoring.speech import Measured, Measures, SpeechScores, summarise
from experiments.runs.clips import Shelf
from experiments.runs.models import Run

SPOKEN = "spoken"  # the folder of the home that has their sound


class Judges(Struct, frozen=True, omit_defaults=True):
    """The models that measure a system. The last two are files, in place of the usual ones."""

    recogniser: str = ""  # a name on the hub, or a folder
    recogniser_run: int | None = None
    speaker_model: str = ""
    utmos_model: str = ""


class System(models.Model):
    """Its run has its name, release, state and material, and says who may see it."""

    class Kind(models.TextChoices):
        TRAINED = "trained", "Fine-tuned here"
        MODEL = "model", "A model as it is"
        OUTSIDE = "outside", "Speech from another system"
        REAL = "real", "The real recordings"

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="system")
    kind = models.CharField(max_length=7, choices=Kind)
    notes = models.JSONField(default=list)

    judges = models.JSONField(default=dict, help_text="The models that measure it")
    absent = models.JSONField(default=dict, help_text="Why each measure that it lacks is absent")
    summary = models.JSONField(null=True, help_text="Its scores; none until it has been scored")

    @cached_property
    def scores(self) -> SpeechScores | None:
        return msgspec.convert(self.summary, SpeechScores) if self.summary else None

    @property
    def judged_by(self) -> Judges:
        return msgspec.convert(self.judges, Judges)

    @property
    def folder(self) -> Path:
        return home.folder() / SPOKEN / self.run.key

    def summed_up(self) -> Any:
        """For `summary`, from its utterances as they are now."""
        rows = self.utterances.filter(real__isnull=False)
        clips = [
            Measured(language, not ms, *msgspec.convert(both, list[Measures]))
            for language, ms, *both in rows.values_list("language", "ms", "measures", "real")
        ]
        return msgspec.to_builtins(summarise(clips)) if clips else None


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
    def name(self) -> str:
        """Its id for other systems. It names the voice, or speech in a removed one could return."""
        return f"{self.prompt_id}-{digest(self.voice_id)[:4]}"

    @property
    def file(self) -> Path:
        """FLAC, mono, at the rate and level of a release's clips."""
        return Shelf(self.system.folder).sound_file(self.prompt_id)


class Placement(models.Model):
    """The split that synthesis first gave a recording, where its release gave none.

    Prompts and subsets leave the home before any run reads them, and must not change meanwhile.
    """

    recording_key = models.TextField(unique=True)
    split = models.CharField(max_length=5)


@receiver(pre_delete, sender=System)
def _delete_sound(instance: System, **_: object) -> None:
    folder = instance.folder
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))
