"""An archive's files, and what was read from them."""

import os
from pathlib import Path

import msgspec
from django.db import models

from corpus import home
from corpus.models.uploads import place_of_upload
from corpus.pipeline.errors import BadFile
from corpus.pipeline.files import link_fault
from corpus.pipeline.realignment.retiming import Proposal, Retiming
from corpus.pipeline.spans import Span
from corpus.pipeline.upload_paths import deposit_of


class Archive(models.Model):
    """A folder that the user pointed at. Tiercel only reads it."""

    path = models.TextField(unique=True)
    out = models.TextField(help_text="The folder that its releases are written to")
    defaults = models.JSONField(default=dict, help_text="The latest build's metadata flags")
    only = models.CharField(max_length=10, help_text="The one subset to release, if not both")
    catalogued = models.CharField(max_length=32, help_text="Digest of the catalogue's inputs")
    private_names = models.JSONField(default=list, help_text="Full names, from all collections")
    notices = models.JSONField(default=list, help_text="(file, message) about its metadata")
    sheet_digest = models.CharField(max_length=32, help_text="Of the sheet that Tiercel prefilled")

    @property
    def name(self) -> str:
        return Path(self.path).name or self.path


class SourceFile(models.Model):
    """A path in an archive. The row stays when the file goes, so that its history can move."""

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="files")
    path = models.TextField()
    kind = models.CharField(max_length=12)
    size = models.BigIntegerField()
    mtime_ns = models.BigIntegerField()
    is_present = models.BooleanField(default=True)

    reader = models.IntegerField(default=0, help_text="Version that read it; 0 until it is read")
    digest = models.CharField(max_length=32, db_index=True)
    facts = models.JSONField(null=True, help_text="What its kind's reader found; no transcript")
    removed = models.JSONField(default=list, help_text="Spans, in its own time, never to be read")
    fault = models.TextField()
    fault_may_pass = models.BooleanField(default=False, help_text="The next build tries again")

    class Meta:
        unique_together = [("archive", "path")]
        indexes = [
            models.Index(
                fields=["archive"], condition=models.Q(fault__gt=""), name="file_with_fault"
            )
        ]

    @property
    def place(self) -> Path:
        """To show to people. What is to be opened comes from `confined_path`."""
        if deposit_of(self.path):
            return place_of_upload(self.path)
        return Path(self.archive.path, self.path)

    @property
    def removed_spans(self) -> list[Span]:
        return list(map(Span._make, self.removed))

    def confined_path(self) -> Path:
        """Its place, provided that no link has come to lead it outside its archive or deposit."""
        deposit = deposit_of(self.path)
        root = (place_of_upload(deposit) if deposit else Path(self.archive.path)).resolve()
        skip = None if deposit else home.folder()
        if fault := link_fault(Path(os.path.realpath(self.place)), root, skip):
            raise BadFile(fault)
        return self.place

    def unchanged_path(self) -> Path:
        """Its place on disk, provided that it is still the file that was scanned."""
        path = self.confined_path()
        status = path.stat()
        if (status.st_size, status.st_mtime_ns) != (self.size, self.mtime_ns):
            raise BadFile("The file has changed since it was scanned. Build again.")
        return path


class Rendition(models.Model):
    """One file of a recording: the WAV, or the MP3 or video beside it."""

    file = models.OneToOneField(SourceFile, models.CASCADE, related_name="rendition")
    recording = models.ForeignKey("Recording", models.CASCADE, related_name="renditions")
    digest = models.CharField(max_length=32, help_text="Of the file when it was last catalogued")


class AnnotationFile(models.Model):
    class State(models.TextChoices):
        PAIRED = "paired"
        TIE = "tie", "No recording fits it clearly"
        OVERRUN = "overrun", "It runs past the end of its recording"
        MISTIMED = "mistimed", "It seems out of time with its recording"
        NO_AUDIO = "no_audio", "It has no recording"
        DECIDED = "decided", "Decided, for the next build"
        GONE = "gone"

    file = models.OneToOneField(SourceFile, models.CASCADE, related_name="annotation_file")
    key = models.CharField(max_length=16)
    digest = models.CharField(max_length=32, help_text="Of the file when it was last catalogued")
    links_digest = models.CharField(max_length=32, help_text="What a pairing decision judges")
    collection = models.ForeignKey("Collection", models.PROTECT, related_name="annotation_files")

    state = models.CharField(max_length=12, choices=State)
    recording = models.ForeignKey(
        "Recording", models.SET_NULL, null=True, related_name="annotation_files"
    )
    origin_ms = models.BigIntegerField(help_text="Added to its times to give the recording's")
    end_ms = models.BigIntegerField()
    candidates = models.JSONField(default=list, help_text="Recordings that it may belong to")

    proposal = models.JSONField(null=True, default=None, help_text="A correction of all its times")
    is_timing_decided = models.BooleanField(default=False)
    is_retimed = models.BooleanField(default=False, help_text="A person accepted the proposal")

    class Meta:
        indexes = [models.Index(fields=["state"], name="annotation_file_by_state")]

    @property
    def retiming(self) -> Retiming | None:
        """What is applied to its times, before `origin_ms` is."""
        return msgspec.convert(self.proposal, Proposal).retiming if self.is_retimed else None


class Tier(models.Model):
    class Outcome(models.TextChoices):
        ACCEPT = "accept", "Accepted"
        REVIEW = "review", "Doubtful"
        REJECT = "reject", "Rejected"

    annotation_file = models.ForeignKey(AnnotationFile, models.CASCADE, related_name="tiers")
    name = models.TextField()
    position = models.IntegerField()
    digest = models.CharField(max_length=32, db_index=True)
    annotations = models.IntegerField()
    speech_ms = models.BigIntegerField()
    layout = models.CharField(max_length=16, db_index=True, help_text="Its role among its file's")
    traits = models.JSONField(help_text="The kind of content that it has")

    score = models.IntegerField()
    reasons = models.JSONField(help_text="Each has points and text")
    outcome = models.CharField(max_length=6, choices=Outcome, db_index=True)
    is_decided = models.BooleanField(help_text="The outcome is a person's")
    is_drafted = models.BooleanField(
        default=False, db_default=False, help_text="Its text began as a machine's"
    )

    label = models.TextField(help_text="The speaker as the file names them")
    speaker = models.ForeignKey("Speaker", models.SET_NULL, null=True, related_name="tiers")
    channel = models.SmallIntegerField(null=True, help_text="From 0; null mixes the channels")
    translation = models.TextField(help_text="The name of the tier that translates it")
    writing_system = models.TextField()

    class Meta:
        unique_together = [("annotation_file", "name")]
