"""Checks on what was heard in a segment. `of_sound` does the listening, so these need no numpy."""

from typing import NamedTuple

from corpus.pipeline.checks.check import check


class Heard(NamedTuple):
    cut_edges: int  # boundaries that loud sound runs across
    clipped: float  # share of the samples, on the worst channel


@check(
    points=-10,
    label="Speech cut at a boundary",
    explanation="The sound is still loud at a boundary, and no other annotation takes it up. "
    "A word may be cut in two.",
)
def cut_off(heard: Heard) -> bool:
    return heard.cut_edges > 0


@check(
    points=-5,
    label="Clipping",
    explanation="The recording level was too high, and the loudest peaks are flattened.",
)
def clipping(heard: Heard) -> bool:
    return heard.clipped >= 0.002 and not heavy_clipping(heard)


@check(
    points=-35,
    label="Heavy clipping",
    explanation="The recording level was far too high, and much of the speech is distorted.",
)
def heavy_clipping(heard: Heard) -> bool:
    return heard.clipped >= 0.1


# A change here needs a new number for `SOUND` in algorithms.py: it has every segment heard again.
DETECTORS = (cut_off, clipping, heavy_clipping)
