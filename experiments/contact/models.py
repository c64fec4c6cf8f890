"""What the language identifier heard, and which collections have been judged by it."""

from django.db import models

from corpus.models import Collection, Language, Recording


class Hearing(models.Model):
    """Of the segments that start in one block of a recording. It outlives their rows."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+", db_index=False)
    subset = models.CharField(max_length=10)
    stretch = models.IntegerField()
    sound = models.CharField(max_length=32, help_text="A digest of the file and the model")
    segments = models.CharField(max_length=32, help_text="Of the rows that it last covered")
    codes = models.TextField(help_text="The model's languages")
    clips = models.BinaryField(help_text="Each one's place, and a log-probability for each code")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recording", "subset", "stretch"], name="one_hearing")
        ]


class Sifting(models.Model):
    """The findings for one language in one collection were made from these inputs."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+")
    language = models.ForeignKey(Language, models.CASCADE, null=True, related_name="+")
    subset = models.CharField(max_length=10)
    inputs = models.CharField(max_length=32)
