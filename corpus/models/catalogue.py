"""What an archive holds. A key is given at first sight and kept through moves and renames."""

from functools import cached_property

import msgspec
from django.db import models

from corpus.pipeline.diarization.turns import Diarization
from corpus.pipeline.search.forms import skeleton
from corpus.pipeline.text import MAX_NAME_LENGTH, nfc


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
    double_review = models.BooleanField(default=False)
    has_public_statistics = models.BooleanField(default=False)

    class Meta:
        unique_together = [("archive", "name")]


class Session(models.Model):
    archive = models.ForeignKey("Archive", models.CASCADE, related_name="sessions")
    key = models.CharField(max_length=16)
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="sessions")
    name = models.TextField()
    public_name = models.TextField()
    split_key = models.CharField(
        max_length=16, help_text="Sessions with the same one share a split"
    )
    split = models.CharField(max_length=5, help_text="Empty until its first release")

    class Meta:
        unique_together = [("archive", "key")]


class Speaker(models.Model):
    archive = models.ForeignKey("Archive", models.CASCADE, related_name="speakers")
    key = models.CharField(max_length=16)
    identity = models.TextField(help_text="A person in a collection, or a label in a session")
    name = models.TextField()
    public_name = models.TextField(help_text="A pseudonym, unless they chose to be credited")
    is_linked = models.BooleanField(default=True, help_text="False if they may have other numbers")

    class Meta:
        unique_together = [("archive", "key")]

    @staticmethod
    def pseudonym(key: str) -> str:
        return f"speaker-{key[:12]}"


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
    names = models.TextField(default="", help_text="Its path, session and language, for searching")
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
    restriction = models.CharField(max_length=32, help_text="What an access correction overrules")
    licence = models.TextField()
    permanent_id = models.TextField()
    steward = models.TextField()
    given_snr = models.FloatField(null=True, help_text="The user's own estimate, in dB")
    given_c50 = models.FloatField(null=True)
    fields = models.JSONField(default=dict, help_text="Its metadata, by sheet column")
    metadata_files = models.JSONField(default=list)

    exclusion = models.CharField(max_length=20, help_text="Why it is not corpus material")
    is_held = models.BooleanField(default=False, help_text="A request for its removal is open")
    removed = models.JSONField(default=list, help_text="Spans that were removed on request")
    compared = models.CharField(
        max_length=32, default="", help_text="Digest of the removed audio that it is no copy of"
    )
    rest_reason = models.CharField(max_length=20, help_text="For the time outside its segments")
    versions_digest = models.CharField(max_length=32, help_text="What a version decision judges")
    preferred_version = models.CharField(max_length=16, help_text="An annotation file's key")

    inputs = models.CharField(max_length=32, help_text="Digest of what its segments depend on")
    segmented = models.CharField(max_length=32, help_text="`inputs` when it was last segmented")
    sound = models.CharField(max_length=32, help_text="Digest of what `has_speech` was heard in")
    clipped = models.CharField(max_length=32, help_text="Digest of its unlabelled segments' inputs")
    measured = models.CharField(max_length=64, help_text="`segmented` and `clipped` at that time")

    snr = models.FloatField(null=True)
    c50 = models.FloatField(null=True)
    quality = models.CharField(max_length=6, help_text="accept, review or reject, if unlabelled")
    untranscribed_ms = models.BigIntegerField(default=0, help_text="Speech between annotations")

    class Meta:
        unique_together = [("archive", "key")]
        indexes = [
            *(  # what every page counts
                models.Index(fields=["session"], condition=condition, name=f"recording_{name}")
                for name, condition in {
                    "held": models.Q(is_held=True),
                    "excluded": models.Q(exclusion__gt=""),
                    "borderline": models.Q(quality="review"),
                    "in_no_language": models.Q(language=None, language_count=1),
                }.items()
            ),
            models.Index(fields=["id", "exclusion", "names"], name="recording_by_names"),
        ]

    def set_names(self) -> None:
        names = skeleton(nfc(f"{self.file.path} {self.session.name} {self.language_name}"))
        self.names = names[-MAX_NAME_LENGTH:]

    @property
    def figures(self) -> tuple[float | None, float | None]:
        """SNR and C50, the user's own before ours."""
        return (
            self.snr if self.given_snr is None else self.given_snr,
            self.c50 if self.given_c50 is None else self.given_c50,
        )


class Turns(models.Model):
    """Who speaks when. It is the slowest thing to find, so it is kept apart from what is cut."""

    recording = models.OneToOneField(
        Recording, models.CASCADE, primary_key=True, related_name="turns"
    )
    inputs = models.CharField(max_length=32)
    audio = models.CharField(max_length=32, help_text="Digest of the file that was heard")
    json = models.TextField()

    @cached_property
    def diarization(self) -> Diarization:
        return msgspec.json.decode(self.json, type=Diarization)
