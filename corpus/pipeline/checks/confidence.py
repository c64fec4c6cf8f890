"""From the checks that fired on a segment to its confidence and band."""

from collections.abc import Iterable
from typing import Literal

from corpus.pipeline.checks import heard, of_text
from corpus.pipeline.checks.check import Check
from corpus.pipeline.checks.found import FOUND
from corpus.pipeline.checks.settings import CheckSettings
from corpus.pipeline.discovery import by_name

Band = Literal["accept", "review", "reject"]

NO_SPEECH = Check(
    "no_speech",
    "No speech detected",
    "The voice detector heard no speech here. It misses song and soft speech, so listen first.",
    -35,
)

_DETECTED = [one.check for one in of_text.DETECTORS] + [one.check for one in heard.DETECTORS]
CHECKS = by_name([NO_SPEECH, *_DETECTED, *FOUND])
_SUSPICIONS = {check.name for check in FOUND}


def confidence(fired: Iterable[str], settings: CheckSettings) -> int:
    """From 0 to 100. A stored name that is no longer a check's counts for nothing."""
    points = sum(settings.points.get(name, CHECKS[name].points) for name in CHECKS.keys() & fired)
    return min(max(100 + points, 0), 100)


def band(fired: Iterable[str], settings: CheckSettings) -> Band:
    names = set(fired)
    if NO_SPEECH.name in names:
        return "review"

    if confidence(names, settings) >= settings.accept_from:
        return "accept"

    # Speech is scarce, so faults that each leave a segment usable never add up to losing it.
    # Nor do the suspicions of models and statistics, which often fire together on one fault.
    plain = names - _SUSPICIONS
    severe = [name for name in plain if confidence([name], settings) < settings.accept_from]
    return "review" if confidence(severe, settings) >= settings.review_from else "reject"
