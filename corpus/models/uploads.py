"""Files that people send from a browser."""

from pathlib import Path

from django.conf import settings
from django.db import models

from corpus import home
from corpus.pipeline.upload_paths import PREFIX


def place_of_upload(path: str) -> Path:
    """For a path as the catalogue has it. On disk, its folder is not hidden."""
    return home.folder() / "uploads" / path.removeprefix(".")


class Deposit(models.Model):
    """The folder of one collection's uploads."""

    collection = models.OneToOneField("Collection", models.CASCADE, related_name="deposit")
    key = models.CharField(
        max_length=8, unique=True, help_text="Random, since ids are given again after a restore"
    )
    defaults = models.JSONField(default=dict, help_text="They fill its files' empty metadata")

    @property
    def prefix(self) -> str:
        return PREFIX + self.key

    @property
    def folder(self) -> Path:
        return place_of_upload(self.prefix)


class Upload(models.Model):
    """One file on its way in. The row stays a while after, so that it is not sent twice."""

    class Outcome(models.TextChoices):
        ADDED = "added"
        REPLACED = "replaced"
        UNCHANGED = "unchanged"

    key = models.CharField(max_length=32, unique=True)
    deposit = models.ForeignKey(Deposit, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    path = models.TextField(help_text="Within the deposit")
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64, help_text="Of the whole file, if its sender gave it")
    metadata = models.TextField(help_text="As its sender wrote it, to be given back")

    received = models.BigIntegerField(default=0, help_text="Bytes that are checked and on disk")
    outcome = models.CharField(max_length=9, choices=Outcome, db_index=True)
    expires_at = models.DateTimeField(db_index=True)

    @property
    def draft(self) -> Path:
        """Backups leave out files with this suffix."""
        return home.folder() / "uploads" / "unfinished" / f"{self.key}.partial"
