"""Runs, the material that each read, and their scores."""

import secrets
from functools import cached_property
from pathlib import Path, PureWindowsPath

import msgspec
from django.conf import settings as django_settings
from django.db import models

from corpus import home
from corpus.models import Build
from corpus.pipeline.scoring.rates import Scores
from experiments.networks.training.progress import Progress
from experiments.runs.tasks import ASR, TASKS, RunTask


def new_key() -> str:
    return secrets.token_hex(8)


class Run(models.Model):
    """One model trained on one release or, with no build, an outside system that was scored."""

    key = models.CharField(max_length=16, unique=True, default=new_key, help_text="Names folders")
    task = models.CharField(max_length=12, default=ASR)
    name = models.TextField()
    author = models.ForeignKey(
        django_settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    build = models.OneToOneField(Build, models.SET_NULL, null=True, related_name="run")
    started_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    release = models.ForeignKey("corpus.Release", models.SET_NULL, null=True, related_name="runs")
    folder = models.TextField(help_text="Of a release that this home does not store")
    fingerprint = models.CharField(max_length=16, help_text="The release's, as the run last saw it")
    is_private = models.BooleanField(default=False, help_text="Not for distribution")
    is_foreign = models.BooleanField(default=False, help_text="It or a parent read such a folder")
    languages = models.JSONField(default=list, help_text="Their codes")

    model = models.TextField(help_text="The name or folder of the pretrained one")
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
    is_continued = models.BooleanField(default=False, help_text="From its parent's weights")
    settings = models.JSONField(default=dict)
    decoding = models.JSONField(default=dict)
    options = models.JSONField(default=dict, help_text="Its task's own settings")
    device = models.CharField(max_length=4, default="auto")
    slice_seconds = models.FloatField(default=0, help_text="Of training between two saves")
    identity = models.CharField(max_length=32, help_text="Digest of what was asked for")

    collections = models.ManyToManyField("corpus.Collection", related_name="+")
    terms = models.JSONField(default=list, help_text="Of its collections, as the release has them")
    left_out = models.JSONField(default=dict, help_text="Numbers of clips, by reason")
    notes = models.JSONField(default=list)
    versions = models.JSONField(default=dict, help_text="Of the libraries that trained it")
    training = models.JSONField(null=True, help_text="How far that has come, with its curves")
    restarts = models.IntegerField(default=0, help_text="Times that a removal undid its training")

    files = models.JSONField(default=dict, help_text="The kept model's checksums, by file")
    size = models.BigIntegerField(default=0, help_text="The kept model's, in bytes")
    copies = models.JSONField(default=list, help_text="Folders that the model was written to")
    withdrawn_at = models.DateTimeField(null=True, help_text="It learnt from removed material")

    @property
    def kind(self) -> RunTask:
        return TASKS[self.task]

    @property
    def title(self) -> str:
        return f"Run {self.pk}: {self.name}"

    @property
    def model_name(self) -> str:
        """A folder's place on this computer is not for everyone who sees the run."""
        is_folder = self.model.startswith("/") or "\\" in self.model
        return PureWindowsPath(self.model).name if is_folder else self.model

    @property
    def is_outside(self) -> bool:
        return self.build_id is None or not self.kind.card

    @property
    def state(self) -> str:
        if self.withdrawn_at:
            return "withdrawn"
        if not self.build or self.build.state == Build.State.DONE:
            return "done"
        if self.build.state == Build.State.CANCELLED:
            return "stopped"
        return "paused" if self.build.is_paused else self.build.state

    @property
    def progress(self) -> Progress | None:
        return msgspec.convert(self.training, Progress) if self.training else None

    @property
    def work_folder(self) -> Path:
        """Its clips and checkpoints, until it is finished."""
        return home.folder() / "runs" / self.key

    @property
    def training_folder(self) -> Path:
        return self.work_folder / f"training-{self.restarts}"

    @property
    def made_folder(self) -> Path:
        """Its model, from the end of training until it is kept."""
        return self.training_folder / "model"

    @property
    def model_folder(self) -> Path:
        return home.folder() / "trained" / self.key

    @property
    def first_weights(self) -> str:
        return str(self.parent.model_folder) if self.parent and self.is_continued else self.model

    @cached_property
    def lineage(self) -> list["Run"]:
        """Itself, then each run whose weights or labels it owes something to."""
        return [self, *(self.parent.lineage if self.parent else [])]


class Material(models.Model):
    """The clips of one recording that a run has in one split."""

    class Origin(models.TextChoices):
        RELEASE = "release", "The release's split"
        SESSION = "session", "A whole session, placed by the run"
        PART = "part", "Part of a session, placed by the run"
        MACHINE = "machine", "Machine-labelled"

    run = models.ForeignKey(Run, models.CASCADE, related_name="material")
    recording_key = models.TextField(db_index=True)
    collection = models.TextField(help_text="As the release names it")
    session = models.TextField()
    language = models.TextField()
    split = models.CharField(max_length=5)
    origin = models.CharField(max_length=7, choices=Origin)
    part = models.TextField(default="", help_text="The batch of machine labels that it came in")

    clip_ids = models.JSONField()
    clips = models.IntegerField()
    ms = models.BigIntegerField()


class Evaluation(models.Model):
    """One system on one test set."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="evaluations")
    test_set = models.TextField(default="", help_text="An outside one's name; empty for the run's")
    is_before = models.BooleanField(default=False, help_text="Of the model as it came")
    part = models.TextField(default="", help_text="What is measured, if its run has several")
    is_of_languages = models.BooleanField(default=False, help_text="Each line is a clip's language")
    place = models.TextField(default="", help_text="An outside set's folder or file")
    language = models.TextField(default="", help_text="For an outside set's lines that name none")
    build = models.OneToOneField(Build, models.SET_NULL, null=True, related_name="evaluation")

    is_complete = models.BooleanField(default=False)
    summary = models.JSONField(null=True, help_text="Its scores; none if it has no line")
    notes = models.JSONField(default=list)

    class Meta:
        unique_together = [("run", "test_set", "is_before", "part")]

    @cached_property
    def scores(self) -> Scores | None:
        return msgspec.convert(self.summary, Scores) if self.summary else None


class Line(models.Model):
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="lines")
    clip_id = models.TextField()
    recording_key = models.TextField(db_index=True, help_text="Empty in an outside set")
    language = models.TextField()
    domain = models.TextField()
    source = models.TextField()

    reference = models.TextField()
    hypothesis = models.TextField()
    is_missing = models.BooleanField(default=False, help_text="The system gave nothing for it")
    char_errors = models.IntegerField()
    chars = models.IntegerField()
    word_errors = models.IntegerField()
    words = models.IntegerField()

    class Meta:
        indexes = [models.Index(fields=["evaluation", "-char_errors", "id"], name="worst_lines")]
