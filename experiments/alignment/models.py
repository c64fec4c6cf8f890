"""Which model checks an archive's transcripts, and how well each of them fits its sound."""

from django.db import models

from corpus.models import Archive, Recording, Segment


class AlignerChoice(models.Model):
    """It outlasts the build that made it, so that no later one releases what this held back."""

    archive = models.OneToOneField(Archive, models.CASCADE, primary_key=True, related_name="+")
    model = models.TextField(help_text="A name on the hub or a folder; empty for none")


class Score(models.Model):
    """A `LineScore`. It holds numbers only, and goes with its segment."""

    segment = models.OneToOneField(Segment, models.CASCADE, related_name="score")
    inputs = models.CharField(max_length=32)
    tokens = models.IntegerField(help_text="0 if the model cannot spell the text")
    fit = models.FloatField(null=True)
    worst_frames = models.FloatField(null=True)
    worst_start_ms = models.IntegerField(null=True)
    worst_end_ms = models.IntegerField(null=True)


class Ranking(models.Model):
    """A recording's lines have been set against the others of their language."""

    recording = models.OneToOneField(Recording, models.CASCADE, related_name="ranking")
    inputs = models.CharField(max_length=32)
    lines = models.IntegerField()
    unjudged = models.IntegerField(help_text="Lines that would pass whatever their fit")
