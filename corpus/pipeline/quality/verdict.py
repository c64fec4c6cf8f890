"""Whether a recording is clear enough to keep."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from corpus.pipeline.quality.settings import QualitySettings

Verdict = Literal["accept", "review", "reject"]


class Quality(NamedTuple):
    snr: float  # dB of speech over noise
    c50: float  # dB of the sound that arrives within 50 ms over the sound that arrives later


def overall(clips: Sequence[tuple[Quality, int]]) -> Quality:
    """A recording's quality, from at least one clip. Each clip counts by its milliseconds."""
    weights = [max(ms, 1) for _, ms in clips]
    snr = fmean([quality.snr for quality, _ in clips], weights)
    c50 = fmean([quality.c50 for quality, _ in clips], weights)
    return Quality(round(snr, 1), round(c50, 1))


def judge(snr: float | None, c50: float | None, settings: QualitySettings) -> Verdict:
    """The worse of the two verdicts. A figure that is unknown is not held against a recording."""
    verdicts = {
        _against(snr, settings.min_snr_db, settings.snr_error_db),
        _against(c50, settings.min_c50_db, settings.c50_error_db),
    }
    if "reject" in verdicts:
        return "reject"
    return "review" if "review" in verdicts else "accept"


def _against(value: float | None, threshold: float, error: float) -> Verdict:
    if value is None or value >= threshold + error:
        return "accept"
    return "reject" if value < threshold - error else "review"
