"""Resource bins, and the pivot languages on which models are evaluated."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle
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
    eligible = [one for one in candidates if one.bin and one.test_ms]
    eligible.sort(key=lambda one: (one.has_iso_code, -one.test_ms, one.code))
    left = {name: own for name in BINS if (own := [one for one in eligible if one.bin == name])}
    turns = cycle(sorted(left, key=lambda name: len(left[name])))  # the scarcest chooses first
    coded, families = Counter[bool](), Counter[str]()

    def cost(one: Candidate) -> tuple[bool, int]:
        return coded[one.has_iso_code] >= PIVOTS / 2, families.get(one.family, 0)

    chosen: list[str] = []
    while len(chosen) < min(PIVOTS, len(eligible)):
        if own := left[next(turns)]:
            best = next((one for one in own if not any(cost(one))), None) or min(own, key=cost)
            own.remove(best)
            chosen.append(best.code)
            coded[best.has_iso_code] += 1
            families[best.family] += 1
    return chosen
