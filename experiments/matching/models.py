"""How well tiers fit the recordings that they may be about."""

from django.db import models

from corpus.models import Recording, Tier
from corpus.pipeline.digests import digest

# In standard deviations above other texts on the same sound.
_FITS_FROM, _UNSURE_FROM = 2.5, 1.5

VERDICTS = {
    "fits": "The text fits the sound",
    "unsure": "The text may fit the sound",
    "misfit": "The text does not fit the sound",
    "unknown": "No line is long enough to try against the sound",
}


class TierFit(models.Model):
    tier = models.ForeignKey(Tier, models.CASCADE, related_name="+", db_index=False)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    origin_ms = models.BigIntegerField(help_text="Added to the tier's times")
    subject = models.CharField(max_length=32, help_text="Digest of the text and sound it judged")
    method = models.CharField(max_length=32, help_text="Digest of the model and the code")

    fit = models.FloatField(null=True)
    lines = models.SmallIntegerField()

    class Meta:
        unique_together = [("tier", "recording")]

    @property
    def verdict(self) -> str:
        if self.fit is None:
            return "unknown"
        if self.fit < _UNSURE_FROM:
            return "misfit"
        return "fits" if self.fit >= _FITS_FROM else "unsure"

    @property
    def wording(self) -> str:
        return VERDICTS[self.verdict]

    @property
    def is_current(self) -> bool:
        return self.subject == subject_of(self.tier, self.recording, self.origin_ms)


def subject_of(tier: Tier, recording: Recording, origin_ms: int) -> str:
    text = (tier.digest, tier.channel, tier.annotation_file.retiming)
    return digest(text, recording.file.digest, recording.removed, origin_ms)
