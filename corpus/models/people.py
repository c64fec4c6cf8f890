"""The people who use Tiercel."""

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """A superuser is an admin of every collection."""


class Grant(models.Model):
    """Lets a user who is no admin see and review one collection."""

    user = models.ForeignKey(User, models.CASCADE, related_name="grants")
    collection = models.ForeignKey("Collection", models.CASCADE, related_name="grants")

    class Meta:
        unique_together = [("user", "collection")]
