"""What is usual for one language in one collection: its speaking rate and its characters."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import log
from statistics import median
from typing import NamedTuple

from corpus.pipeline.spans import Span

_FEWEST_LINES = 50  # to know what is usual
_PALETTE_SIZE = 40


class Line(NamedTuple):
    span: Span
    text: str
    speaker: str  # the label as the file gives it
    overlap_ms: int  # during which someone else speaks


@dataclass(frozen=True)
class Norms:
    lines: int = 0
    pace: float | None = None  # the median of `pace_of`; None if there are too few lines
    spread: float = 0  # its standard deviation, estimated from the median deviation
    characters: dict[str, int] = field(default_factory=dict)


def norms_of(lines: Iterable[Line]) -> Norms:
    characters: Counter[str] = Counter()
    paces = []
    for line in lines:
        characters.update(line.text)
        paces.append(pace_of(line))

    counts = dict(sorted(characters.items()))
    if len(paces) < _FEWEST_LINES:
        return Norms(len(paces), characters=counts)

    usual = median(paces)
    spread = 1.4826 * median(abs(pace - usual) for pace in paces)
    return Norms(len(paces), round(usual, 2), round(spread, 2), counts)


def pace_of(line: Line) -> float:
    """The logarithm of characters a second, with an allowance that steadies short lines."""
    return log((len(line.text) + 6) * 1000 / (line.span.length + 500))


def palette(norms: Norms) -> list[str]:
    """The letters and marks that a plain keyboard lacks, commonest first."""
    own = [
        character
        for character in norms.characters
        if not character.isascii() and unicodedata.category(character)[0] in "LM"
    ]
    return sorted(own, key=lambda character: -norms.characters[character])[:_PALETTE_SIZE]
