"""The people who use Tiercel."""

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """A superuser is an admin of every collection."""


class Grant(models.Model):
    """A user's role on one collection. Each role can do all that the one before it can."""

    class Role(models.IntegerChoices):
        VIEWER = 1
        REVIEWER = 2
        STEWARD = 3
        ADMIN = 4

    role = models.IntegerField(choices=Role)
    user = models.ForeignKey(User, models.CASCADE, related_name="grants")
    collection = models.ForeignKey("Collection", models.CASCADE, related_name="grants")

    class Meta:
        unique_together = [("user", "collection")]
