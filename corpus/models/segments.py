"""Segments and their sums. Only `corpus.segments` writes these, so that they always agree."""

from django.db import models

from corpus.pipeline.alignment.ranks import UNRANKED
from corpus.pipeline.reasons import SEGMENT_REVIEW
from corpus.pipeline.spans import Span
from corpus.pipeline.subsets import UNLABELLED


def unindexed(**lookups: object) -> models.Q:
    """For what most segments meet, or SQLite would walk its index and not a few recordings'."""
    return ~models.Q(~models.Q(**lookups))


class Segment(models.Model):
    recording = models.ForeignKey(
        "Recording", models.CASCADE, related_name="segments", db_index=False
    )
    subset = models.CharField(max_length=10)
    tier = models.ForeignKey("Tier", models.SET_NULL, null=True, related_name="segments")
    speaker = models.ForeignKey("Speaker", models.PROTECT, related_name="segments")
    edit = models.ForeignKey(
        "Decision", models.CASCADE, null=True, related_name="parts", help_text="If a person made it"
    )
    start_ms = models.IntegerField()
    end_ms = models.IntegerField()
    channel = models.SmallIntegerField(null=True)
    digest = models.CharField(max_length=16, help_text="Of what a decision on it judges")
    translation_digest = models.CharField(max_length=16)

    fault = models.CharField(max_length=20)
    names_person = models.BooleanField()
    from_draft = models.BooleanField(
        default=False, db_default=False, help_text="Its text began as a machine's"
    )
    overlaps = models.BooleanField()
    has_speech = models.BooleanField(null=True)
    text_checks = models.TextField(help_text="The names of those that fired")
    sound_checks = models.TextField()
    snr = models.FloatField(null=True)
    c50 = models.FloatField(null=True)
    rate = models.FloatField(null=True, help_text="Letters a second")
    fit_rank = models.SmallIntegerField(
        default=UNRANKED, db_default=UNRANKED, help_text="By alignment, within its language"
    )

    reason = models.CharField(max_length=20, db_index=True)
    checked = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["recording", "start_ms"], name="segment_in_time"),
            models.Index(
                fields=["recording", "id"],
                condition=models.Q(reason__in=[one.value for one in SEGMENT_REVIEW]),
                name="segment_in_review",
            ),
            models.Index(
                fields=["fit_rank", "recording", "start_ms"],
                condition=models.Q(reason__in=[one.value for one in SEGMENT_REVIEW]),
                name="segment_worst_first",
            ),
            models.Index(  # SQLite cannot use an index whose condition is a list
                fields=["reason", "fit_rank"],
                condition=models.Q(fit_rank__lt=UNRANKED),
                name="segment_ranked",
            ),
            models.Index(
                fields=["recording"], condition=models.Q(from_draft=True), name="segment_from_draft"
            ),
        ]

    @property
    def span(self) -> Span:
        return Span(self.start_ms, self.end_ms)

    @property
    def is_by_ear(self) -> bool:
        """No file transcribes it: it is untranscribed, or was transcribed here."""
        return self.subset == UNLABELLED or bool(self.edit_id and not self.tier_id)


class SegmentText(models.Model):
    segment = models.OneToOneField(Segment, models.CASCADE, primary_key=True, related_name="words")
    text = models.TextField()
    translation = models.TextField()


class Finding(models.Model):
    """A check that fired on a segment, and what the reviewer is shown for it."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="findings", db_index=False)
    recording = models.ForeignKey("Recording", models.CASCADE, related_name="findings")
    name = models.CharField(max_length=30)
    evidence = models.JSONField(help_text="Numbers, codes and places, never a transcript")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["segment", "name"], name="one_finding")]


class Total(models.Model):
    """A recording's time under one reason. Its totals add up to its duration."""

    FLAG_BITS = {"checked": 1 << 60, "overlap": 1 << 61}  # in `bins`, if any segment has the flag

    recording = models.ForeignKey(
        "Recording", models.CASCADE, related_name="totals", db_index=False
    )
    tally = models.ForeignKey(
        "Tally", models.DO_NOTHING, null=True, related_name="totals", db_index=False
    )
    subset = models.CharField(max_length=10, help_text="Empty for time that is in no segment")
    reason = models.CharField(max_length=20)
    ms = models.BigIntegerField()
    segments = models.IntegerField()
    clip_ms = models.BigIntegerField(default=0)
    histogram = models.BinaryField(default=b"")
    bins = models.BigIntegerField(default=0, help_text="A bit for each that its histogram uses")

    class Meta:
        indexes = [
            models.Index(fields=["recording", "tally", "bins"], name="total_by_recording"),
            models.Index(fields=["tally", "recording", "bins"], name="total_by_tally"),
        ]


class Block(models.Model):
    """The ready segments that start in one stretch of a recording: what a shard is made of."""

    LENGTH_MS = 10 * 60_000

    recording = models.ForeignKey("Recording", models.CASCADE, related_name="blocks")
    subset = models.CharField(max_length=10)
    index = models.IntegerField()
    ms = models.BigIntegerField()
    digest = models.CharField(max_length=32)


class Usage(models.Model):
    """What is usual in the text of one language in one collection."""

    collection = models.ForeignKey("Collection", models.CASCADE, related_name="usages")
    language = models.ForeignKey("Language", models.CASCADE, null=True, related_name="+")
    inputs = models.CharField(max_length=32)
    norms = models.JSONField()
