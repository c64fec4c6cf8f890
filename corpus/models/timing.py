"""What a CTC model made of transcripts' times. These rows hold numbers, and never text."""

from django.db import models


class Timing(models.Model):
    """Whether an annotation file as a whole is in time with its recording."""

    annotation_file = models.OneToOneField(
        "AnnotationFile", models.CASCADE, primary_key=True, related_name="timing"
    )
    inputs = models.CharField(max_length=32)
    proposal = models.JSONField(null=True, help_text="Null if it is in time, or nothing is known")


class WordTimes(models.Model):
    segment = models.OneToOneField("Segment", models.CASCADE, related_name="word_times")
    inputs = models.CharField(max_length=32)
    places = models.JSONField(help_text="Each word's start and end in the text, then in the clip")
