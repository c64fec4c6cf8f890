"""Releases: manifests of immutable shards."""

from pathlib import Path

from django.conf import settings
from django.db import models

from corpus import home


class Shard(models.Model):
    inputs = models.CharField(max_length=32, unique=True, help_text="Digest of all that it holds")
    sha256 = models.CharField(max_length=64)
    size = models.BigIntegerField()
    mtime_ns = models.BigIntegerField()

    subset = models.CharField(max_length=10)
    language = models.TextField()
    split = models.CharField(max_length=5)
    clips = models.IntegerField()
    ms = models.BigIntegerField()
    recording_keys = models.JSONField()
    sounds = models.JSONField(default=dict, help_text="By recording, what its audio was cut from")

    @property
    def file(self) -> Path:
        return home.folder() / "shards" / f"{self.sha256}.parquet"


class Release(models.Model):
    archive = models.ForeignKey("Archive", models.CASCADE, related_name="releases")
    version = models.IntegerField()
    name = models.TextField(default="", help_text="Its recipe's; empty for the archive's main one")
    recipe = models.JSONField(default=dict)
    is_private = models.BooleanField(default=False, help_text="Not for distribution")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    manifest = models.JSONField()
    shards = models.ManyToManyField(Shard, related_name="releases")
    folders = models.JSONField(default=list, help_text="Outside the home, where it was written")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        unique_together = [("archive", "version")]


class Order(models.Model):
    """Where a build's release goes, and what its plan settled."""

    build = models.OneToOneField("Build", models.CASCADE, primary_key=True, related_name="order")
    name = models.TextField(help_text="Its recipe's; empty for the archive's main release")
    out = models.TextField(help_text="Empty if it is only to be downloaded")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    new_splits = models.BooleanField(default=False)

    terms = models.CharField(max_length=32, help_text="Digest of the rights that it planned by")
    speaker_splits = models.JSONField(default=dict, help_text="Of those who are kept to one, by id")


class Side(models.Model):
    """The split that a recording has been in. It stays when the recording changes session."""

    recording = models.OneToOneField(
        "Recording", models.CASCADE, primary_key=True, related_name="side"
    )
    split = models.CharField(max_length=5)


class Comparison(models.Model):
    """Whether two files of about one length are the same sound."""

    pair = models.CharField(max_length=32, primary_key=True, help_text="Digest of their digests")
    is_same = models.BooleanField()


class DownloadLink(models.Model):
    """It lets someone with no account download one release."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="links")
    token_digest = models.CharField(max_length=32, unique=True)
    label = models.TextField(help_text="Whom it is for")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()


class Download(models.Model):
    """Somebody accepted a release's terms. They can be told if material is later removed."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="downloads")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="downloads"
    )
    name = models.TextField()
    email = models.TextField()
    accepted_at = models.DateTimeField(auto_now_add=True)
    link = models.ForeignKey(DownloadLink, models.SET_NULL, null=True, related_name="downloads")
