"""Choosing which of a model's own transcriptions it is to learn from."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

PERCENTS = (25, 50, 75, 100)


class Rated(NamedTuple):
    clip: str
    language: str
    confidence: float


def surest(labels: Iterable[Rated], percent: int) -> set[str]:
    """That share of each language's clips. Confidences compare only within a language."""
    by_language = defaultdict(list)
    for label in labels:
        by_language[label.language].append(label)

    kept = set()
    for own in by_language.values():
        own.sort(key=lambda label: (-label.confidence, label.clip))
        kept |= {label.clip for label in own[: math.ceil(len(own) * percent / 100)]}
    return kept
