"""What counts from a sample say about the whole."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt

_Z = 1.96  # 95%


def wilson(hits: int, total: int) -> tuple[float, float]:
    """The 95% Wilson interval of a share."""
    if not total:
        return 0.0, 1.0
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def kappa(pairs: Sequence[tuple[str, str]]) -> float | None:
    """Cohen's: agreement beyond chance. None where chance alone would give full agreement."""
    firsts, seconds = Counter(one for one, _ in pairs), Counter(two for _, two in pairs)
    by_chance = sum(firsts[verdict] * seconds[verdict] for verdict in firsts)
    agreed = sum(one == two for one, two in pairs) * len(pairs)
    possible = len(pairs) ** 2 - by_chance
    return (agreed - by_chance) / possible if possible else None
