"""Which model checks an archive's transcripts, and how well each of them fits its sound."""

from django.db import models

from corpus.models import Archive


class AlignerChoice(models.Model):
    """It outlasts the build that made it, so that no later one releases what this held back."""

    archive = models.OneToOneField(Archive, models.CASCADE, primary_key=True, related_name="+")
    model = models.TextField(help_text="A name on the hub or a folder; empty for none")
