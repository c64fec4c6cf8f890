"""Requests for removal, and what helps people to make them."""

from django.conf import settings
from django.db import models

from corpus.models import Collection, Hold, Recording, Removal

USER = settings.AUTH_USER_MODEL


class RemovalRequest(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        UPHELD = "upheld"
        DECLINED = "declined"

    token_digest = models.CharField(max_length=32, unique=True)
    language = models.CharField(max_length=8, help_text="Of the requester's pages")
    description = models.TextField()
    named = models.JSONField(default=dict, help_text="What they typed or chose, by field")
    contact = models.TextField()
    entered_by = models.ForeignKey(
        USER, models.PROTECT, null=True, related_name="+", help_text="If it was made aloud"
    )

    holds = models.ManyToManyField(Hold, related_name="requests")
    claims = models.IntegerField(default=0, help_text="Its share of the bound on anonymous holds")
    is_deferred = models.BooleanField(default=False, help_text="It came past that bound")

    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    has_news = models.BooleanField(default=False, help_text="The requester wrote last")
    made_at = models.DateTimeField(auto_now_add=True)
    decided_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "has_news"], name="request_waiting")]


class Referral(models.Model):
    """A collection's stewards see the request, and decide for their own material."""

    request = models.ForeignKey(RemovalRequest, models.CASCADE, related_name="referrals")
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="referrals")
    is_open = models.BooleanField(default=True)

    class Meta:
        unique_together = [("request", "collection")]


class Message(models.Model):
    """A reply or a decision. The requester reads them all."""

    class Kind(models.TextChoices):
        REPLY = "reply"
        DECLINED = "declined"
        UPHELD = "upheld"

    request = models.ForeignKey(RemovalRequest, models.CASCADE, related_name="messages")
    author = models.ForeignKey(
        USER, models.PROTECT, null=True, related_name="+", help_text="Null for the requester"
    )
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.REPLY)
    text = models.TextField()
    removal = models.ForeignKey(Removal, models.PROTECT, null=True, related_name="messages")
    made_at = models.DateTimeField(auto_now_add=True)


class Told(models.Model):
    """An address that has been sent word of a removal."""

    removal = models.ForeignKey(Removal, models.CASCADE, related_name="told")
    email = models.TextField()
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        unique_together = [("removal", "email")]


class ListeningLink(models.Model):
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="listening_links")
    start_ms = models.BigIntegerField()
    end_ms = models.BigIntegerField()
    request = models.ForeignKey(RemovalRequest, models.CASCADE, null=True, related_name="links")
    made_by = models.ForeignKey(USER, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()


class PublicCatalogue(models.Model):
    class Extent(models.TextChoices):
        NOTHING = "", "Nothing"
        RELEASABLE = "releasable", "What may be released"
        ALL = "all", "Closed recordings too"

    collection = models.OneToOneField(
        Collection, models.CASCADE, primary_key=True, related_name="public_catalogue"
    )
    extent = models.CharField(max_length=10, choices=Extent)
    local_names = models.JSONField(default=dict, help_text="By language code, else by its name")
    indexed = models.CharField(max_length=32, help_text="`Archive.catalogued` at that time")
    inputs = models.CharField(max_length=32, help_text="Digest of what its listings were made from")


class Listing(models.Model):
    """What the catalogue searches of a recording. Whether it is shown is asked at each search."""

    recording = models.OneToOneField(
        Recording, models.CASCADE, primary_key=True, related_name="listing"
    )
    languages = models.TextField(help_text="With their local names, as shown")
    place = models.TextField(help_text="Without any part that names a participant")
    language_key = models.TextField()
    place_key = models.TextField()
    first_year = models.IntegerField(null=True)
    last_year = models.IntegerField(null=True)
