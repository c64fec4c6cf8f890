"""Checks on a segment's text, times and speaker."""

import re
from typing import NamedTuple

from corpus.pipeline.checks.check import CheckSet
from corpus.pipeline.checks.norms import Line, Norms, norms_of, pace_of, palette

__all__ = ["Line", "Norms", "check", "check_text", "norms_of", "palette"]


class Read(NamedTuple):
    line: Line
    norms: Norms


check = CheckSet[Read]()


def check_text(line: Line, norms: Norms) -> tuple[str, ...]:
    return check.fired(Read(line, norms))


@check(-15, "Odd speaking rate", "The text is long or short for its time, for this language.")
def odd_rate(read: Read) -> bool:
    line, norms = read
    return norms.pace is not None and abs(pace_of(line) - norms.pace) > max(0.7, 3 * norms.spread)


@check(-5, "Overlap", "Someone else speaks during this segment.")
def overlap(read: Read) -> bool:
    return read.line.overlap_ms > 0


@check(-5, "Uncertain speaker", "The speaker's label is a doubt, or names several people.")
def uncertain_speaker(read: Read) -> bool:
    return "?" in read.line.speaker


@check(-10, "Stray characters", "The text holds a character that the language does not use.")
def stray_characters(read: Read) -> bool:
    return "\ufffd" in read.line.text


@check(-10, "Bracketed comment", "Words in brackets may be a note, and not what was said.")
def bracketed_comment(read: Read) -> bool:
    return re.search(r"\[[^\[\]]+\]|\([^()]+\)", read.line.text) is not None
