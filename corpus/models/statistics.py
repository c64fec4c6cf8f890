"""Sums and indexes that keep pages quick at any size. All can be made again from segments."""

from django.db import models


class Tally(models.Model):
    """The sum of the totals that share all that statistics can be filtered by."""

    KEY = ("collection_id", "language", "domain", "split", "subset", "reason", "outcome")
    SUMS = ("ms", "clip_ms", "segments", "recordings", "recordings_with")

    release = models.ForeignKey(
        "Release", models.CASCADE, null=True, related_name="tallies", db_index=False
    )
    collection = models.ForeignKey("Collection", models.CASCADE, related_name="tallies")
    language = models.TextField(help_text="A code, `und` or `mul`")
    domain = models.TextField()
    split = models.CharField(max_length=5)
    subset = models.CharField(max_length=10)
    reason = models.CharField(max_length=20, help_text="The segments' own")
    outcome = models.CharField(max_length=20, help_text="Once their recordings' bars are counted")

    ms = models.BigIntegerField(default=0, help_text="Of the recordings, so overlaps count once")
    clip_ms = models.BigIntegerField(default=0)
    segments = models.BigIntegerField(default=0)
    recordings = models.IntegerField(default=0, help_text="Each counts in just one tally")
    recordings_with = models.IntegerField(default=0, help_text="Likewise, for each outcome")
    histogram = models.BinaryField(default=b"")

    class Meta:
        indexes = [
            models.Index(fields=["release", "outcome"], name="tally_by_outcome"),
            models.Index(fields=["release", "reason"], name="tally_by_reason"),
            models.Index(fields=["release", "language"], name="tally_by_language"),
        ]


class ShardPart(models.Model):
    """One recording's clips in one shard."""

    shard = models.ForeignKey("Shard", models.CASCADE, related_name="parts")
    recording_key = models.CharField(max_length=16, db_index=True)
    measured = models.CharField(max_length=64, help_text="The recording's, when this was counted")
    domain = models.TextField()
    segments = models.IntegerField()
    clip_ms = models.BigIntegerField()
    histogram = models.BinaryField()
    bins = models.BigIntegerField()


class Passage(models.Model):
    """A few dozen lines of one recording, in the form that a search reads first."""

    recording = models.ForeignKey("Recording", models.CASCADE, related_name="passages")
    skeleton = models.TextField(help_text="A line for each segment: text, a tab, translation")
    segment_ids = models.JSONField()


class Signature(models.Model):
    """Apart from its passage, so that a search can read all of one kind and little else."""

    passage = models.ForeignKey(Passage, models.CASCADE, related_name="signatures", db_index=False)
    kind = models.SmallIntegerField()
    recording_id = models.BigIntegerField()
    bits = models.BinaryField()

    class Meta:
        indexes = [
            models.Index(fields=["kind", "recording_id"], name="signature_in_order"),
            models.Index(fields=["passage", "kind"], name="signature_of_passage"),
        ]


class Lexicon(models.Model):
    """The words and characters of one language in one collection."""

    collection = models.ForeignKey("Collection", models.CASCADE, related_name="lexicons")
    language = models.ForeignKey("Language", models.CASCADE, related_name="lexicons")
    inputs = models.CharField(max_length=32)
    graphemes = models.TextField(help_text="Counts, as JSON")
    words = models.TextField(help_text="Counts, as JSON, commonest first")


class FlagCount(models.Model):
    """A recording's segments in one subset that one check flags, or that any holds back."""

    recording = models.ForeignKey("Recording", models.CASCADE, related_name="flag_counts")
    collection = models.ForeignKey(
        "Collection",
        models.SET_NULL,
        null=True,
        related_name="+",
        db_index=False,
        help_text="Empty while the recording is no corpus material",
    )
    subset = models.CharField(max_length=10)
    name = models.CharField(max_length=30, help_text="A check's; empty for those held back")

    segments = models.IntegerField(help_text="All that the recording has in the subset")
    flagged = models.IntegerField()
    waiting = models.IntegerField(help_text="Of those flagged, the ones in the segment queue")
    concern = models.FloatField(help_text="What sources are ranked by")

    class Meta:
        indexes = [
            models.Index(fields=["subset", "name", "-concern", "recording"], name="flags_by_rank"),
            models.Index(
                fields=["subset", "name", "collection", "recording", "flagged", "waiting"],
                name="flags_by_collection",
            ),
        ]


class SharedText(models.Model):
    """One language's dev and test clips in a recipe's latest plan, and those with train's text."""

    archive = models.ForeignKey("Archive", models.CASCADE, related_name="+")
    name = models.TextField(help_text="The recipe's; empty for the archive's main release")
    language = models.TextField(help_text="Its code")
    inputs = models.CharField(max_length=32)

    clips = models.IntegerField()
    same = models.IntegerField()
    alike = models.IntegerField()
    short = models.IntegerField()

    class Meta:
        unique_together = [("archive", "name", "language")]


class Coverage(models.Model):
    """The languages that some speech model knows."""

    name = models.CharField(max_length=60, unique=True)
    codes = models.JSONField()
