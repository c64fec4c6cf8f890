"""What an archive holds. A key is given at first sight and kept through moves and renames."""

from django.db import models


class Language(models.Model):
    code = models.TextField(unique=True, help_text="ISO 639-3, else glottocode, else our own")
    name = models.TextField()
    iso639_3 = models.CharField(max_length=3)
    glottocode = models.CharField(max_length=8)
    family = models.TextField()
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    endangerment = models.TextField()


class Collection(models.Model):
    archive = models.ForeignKey("Archive", models.CASCADE, related_name="collections")
    name = models.TextField()
    public_name = models.TextField(help_text="Opaque where the name holds a participant's")
    private_names = models.JSONField(default=list, help_text="Participants who are not credited")

    class Meta:
        unique_together = [("archive", "name")]


class Session(models.Model):
    archive = models.ForeignKey("Archive", models.CASCADE, related_name="sessions")
    key = models.CharField(max_length=16)
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="sessions")
    name = models.TextField()
    public_name = models.TextField()
    split = models.CharField(max_length=5, help_text="Empty until its first release")

    class Meta:
        unique_together = [("archive", "key")]


class Speaker(models.Model):
    archive = models.ForeignKey("Archive", models.CASCADE, related_name="speakers")
    key = models.CharField(max_length=16)
    identity = models.TextField(help_text="A person in a collection, or a label in a session")
    name = models.TextField()
    public_name = models.TextField(help_text="A pseudonym, unless they chose to be credited")

    class Meta:
        unique_together = [("archive", "key")]


class Recording(models.Model):
    class Access(models.TextChoices):
        OPEN = "open"
        USER = "user"
        CLOSED = "closed"
        UNMAPPED = "unmapped"
        UNKNOWN = "unknown"

    archive = models.ForeignKey("Archive", models.CASCADE, related_name="recordings")
    key = models.CharField(max_length=16, db_index=True)
    session = models.ForeignKey(Session, models.PROTECT, related_name="recordings")
    file = models.ForeignKey(
        "SourceFile", models.PROTECT, related_name="+", help_text="The rendition that is cut"
    )
    public_source = models.TextField()
    duration_ms = models.BigIntegerField()

    language = models.ForeignKey(Language, models.PROTECT, null=True, related_name="recordings")
    language_name = models.TextField(help_text="As the depositor wrote it")
    language_count = models.IntegerField(help_text="How many languages its metadata names")
    language_candidates = models.JSONField(default=list, help_text="Codes, while it is ambiguous")
    language_from_flag = models.BooleanField()
    genre = models.TextField()
    domain = models.TextField()

    access = models.CharField(max_length=8, choices=Access)
    access_text = models.TextField(help_text="As written")
    licence = models.TextField()
    permanent_id = models.TextField()
    steward = models.TextField()
    fields = models.JSONField(default=dict, help_text="Its metadata, by sheet column")
    metadata_files = models.JSONField(default=list)

    exclusion = models.CharField(max_length=20, help_text="Why it is not corpus material")
    rest_reason = models.CharField(max_length=20, help_text="For the time outside its segments")
    versions_digest = models.CharField(max_length=32, help_text="What a version decision judges")
    preferred_version = models.CharField(max_length=16, help_text="An annotation file's key")

    inputs = models.CharField(max_length=32, help_text="Digest of what its segments depend on")
    segmented = models.CharField(max_length=32, help_text="`inputs` when it was last segmented")
    sound = models.CharField(max_length=32, help_text="Digest of what `has_speech` was heard in")

    class Meta:
        unique_together = [("archive", "key")]
