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

    @property
    def file(self) -> Path:
        return home.folder() / "shards" / f"{self.sha256}.parquet"


class Release(models.Model):
    archive = models.ForeignKey("Archive", models.CASCADE, related_name="releases")
    version = models.IntegerField()
    manifest = models.JSONField()
    shards = models.ManyToManyField(Shard, related_name="releases")
    folders = models.JSONField(default=list, help_text="Outside the home, where it was written")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        unique_together = [("archive", "version")]


class Download(models.Model):
    """Somebody accepted a release's terms. They can be told if material is later removed."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="downloads")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="downloads"
    )
    name = models.TextField()
    email = models.TextField()
    accepted_at = models.DateTimeField(auto_now_add=True)
