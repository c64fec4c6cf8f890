"""Resource bins, and the pivot languages on which models are evaluated."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

HIGH, MIDDLE, LOW = BINS = ("high", "middle", "low")
LABELS = {HIGH: "Over 20 hours", MIDDLE: "10 to 20 hours", LOW: "Under 10 hours"}
PIVOTS = 30


class Candidate(NamedTuple):
    code: str
    family: str
    has_iso_code: bool
    bin: str
    test_ms: int


def bin_of(train_hours: float) -> str:
    """Empty for a language with nothing labelled to train on."""
    if train_hours > 20:
        return HIGH
    if train_hours >= 10:
        return MIDDLE
    return LOW if train_hours else ""


def pivots(candidates: Sequence[Candidate]) -> list[str]:
    """Spread over the bins, then half without an ISO code, then over as many families as can be.

    Among equals, the larger test set gives the surer score.
    """
    left = [one for one in candidates if one.bin and one.test_ms]
    supply = Counter(one.bin for one in left)
    bins, coded, families = Counter[str](), Counter[bool](), Counter[str]()

    def rank(one: Candidate) -> tuple[object, ...]:
        is_over_half = coded[one.has_iso_code] >= PIVOTS / 2
        turn = (bins[one.bin], supply[one.bin])  # the scarcest bin chooses first
        return (*turn, is_over_half, families[one.family], one.has_iso_code, -one.test_ms, one.code)

    chosen: list[str] = []
    while left and len(chosen) < PIVOTS:
        best = min(left, key=rank)
        left.remove(best)
        chosen.append(best.code)
        bins[best.bin] += 1
        coded[best.has_iso_code] += 1
        families[best.family] += 1
    return chosen
