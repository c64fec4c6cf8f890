"""Builds and their jobs. The job row is the truth; Celery only delivers its id."""

from functools import cached_property

import msgspec
from django.db import models

from corpus.jobs.kinds import CPU, KINDS
from corpus.models.files import Archive
from corpus.models.releases import Shard
from corpus.pipeline.settings import Settings


class Build(models.Model):
    class State(models.TextChoices):
        RUNNING = "running"
        RELEASED = "released"
        EMPTY = "empty", "Nothing to release"
        DONE = "done"  # an errand or an experiment
        FAILED = "failed"
        CANCELLED = "cancelled"

    # Only an experiment has none, and the stages that read it never run in one.
    archive: "models.ForeignKey[Archive, Archive]" = models.ForeignKey(  # type: ignore[misc]
        "Archive", models.CASCADE, null=True, related_name="builds"
    )
    title = models.TextField(default="", help_text="An experiment's, such as a training run's")
    after = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", help_text="Its jobs wait for this one"
    )
    errand = models.ForeignKey(
        "Recording",
        models.CASCADE,
        null=True,
        related_name="errands",
        help_text="If set, it only finds this recording's turns",
    )
    method = models.JSONField(help_text="The settings that it started with")
    recipe = models.JSONField(default=dict, help_text="What to release, and in which format")
    state = models.CharField(max_length=9, choices=State, default=State.RUNNING)
    is_paused = models.BooleanField(default=False, help_text="While running, it starts no job")
    stages = models.JSONField(help_text="Kinds of job, in order")
    stage = models.IntegerField(default=0, help_text="The position of the present one")
    round = models.IntegerField(default=0, help_text="Times that it went back to the scan")
    message = models.TextField()
    notes = models.JSONField(default=list, help_text="Of what it had to do without")

    last_decision = models.BigIntegerField(default=0, help_text="The latest that it has seen")
    shards = models.ManyToManyField(Shard, related_name="builds")
    release = models.ForeignKey("Release", models.SET_NULL, null=True, related_name="builds")
    started_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    @cached_property
    def settings(self) -> Settings:
        return msgspec.convert(self.method, Settings)

    @property
    def is_early(self) -> bool:
        """Whether it is on its way to a release of the labelled subset, ahead of the whole."""
        return "publish" in self.stages[self.stage : -1]


class Worker(models.Model):
    """A live worker process. Its heartbeat is the lease on the job that it runs."""

    name = models.CharField(max_length=32, unique=True)
    host = models.TextField()
    pid = models.IntegerField()
    device = models.CharField(max_length=4, help_text="cpu or cuda")
    may_use_gpu = models.BooleanField(
        default=False, help_text="For torch, which may find one where ONNX Runtime does not"
    )
    queues = models.JSONField(default=list, help_text="Those that it listens to")
    seen_at = models.DateTimeField()
    doubted_at = models.DateTimeField(null=True, help_text="When its silence was noticed")


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        PAUSED = "paused"
        RUNNING = "running"
        DONE = "done"
        ABANDONED = "abandoned"

    OPEN = (State.WAITING, State.PAUSED, State.RUNNING)

    build = models.ForeignKey(Build, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20)
    queue = models.CharField(max_length=3, default=CPU)
    items = models.JSONField(default=list, help_text="Ids, never text")
    state = models.CharField(max_length=9, choices=State, default=State.WAITING)
    tries = models.IntegerField(default=0, help_text="Only the latest one's result counts")
    failures = models.IntegerField(default=0, help_text="The tries that it may be to blame for")
    cause = models.TextField(default="", help_text="Of the latest failure")
    seconds = models.FloatField(default=0, help_text="That its work took, once it is done")
    share_done = models.FloatField(default=0, help_text="From 0 to 1, if its kind reports that")

    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True, related_name="jobs")

    class Meta:
        indexes = [
            models.Index(fields=["state", "build"], name="job_by_state"),
            models.Index(fields=["state", "queue", "-build", "id"], name="job_in_line"),
        ]

    @property
    def title(self) -> str:
        return KINDS[self.kind].title

    @property
    def torch_device(self) -> str:
        """A network that is asked for a GPU and finds none runs on the processor."""
        return "cuda" if self.worker and self.worker.may_use_gpu else "cpu"
