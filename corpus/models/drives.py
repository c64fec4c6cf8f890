"""The drives that an archive lies on."""

from django.db import models


class Drive(models.Model):
    """A folder within an archive that was a mount point when it was last scanned."""

    archive = models.ForeignKey("Archive", models.CASCADE, related_name="drives")
    path = models.TextField()
