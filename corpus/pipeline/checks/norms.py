"""What is usual for one language in one collection: its speaking rate and its characters."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import log
from statistics import median
from typing import NamedTuple

from corpus.pipeline.checks.brackets import is_all_bracketed
from corpus.pipeline.checks.characters import Alphabet, own_letters
from corpus.pipeline.spans import Span

_FEWEST_LINES = 50  # to know what is usual
_HABIT_SHARE = 0.25

# Added to every line, since the silence round one short word says little about its pace.
_SPARE_CHARACTERS, _SPARE_MS = 6, 500


class Line(NamedTuple):
    span: Span
    text: str
    speaker: str  # the label as the file gives it
    overlap_ms: int  # during which someone else speaks


@dataclass(frozen=True)
class Norms:
    pace: float | None = None  # the median of `pace_of`; None if there are too few lines
    spread: float = 0.0  # its standard deviation, estimated from the median deviation
    text_follows_time: bool = False  # longer lines have more text; not so in a word list
    brackets_lines: bool = False  # as a habit, such as that of phonetic text
    characters: dict[str, int] = field(default_factory=dict)

    @cached_property
    def alphabet(self) -> Alphabet | None:
        return None if self.pace is None else Alphabet(self.characters)


def norms_of(lines: Iterable[Line]) -> Norms:
    counts: Counter[str] = Counter()
    paces, durations = [], []
    bracketed = 0
    for span, text, _, _ in lines:
        counts.update(text)
        paces.append(pace_of(text, span))
        durations.append(log(max(span.length, 0) + _SPARE_MS))
        bracketed += is_all_bracketed(text)

    characters = dict(sorted(counts.items()))
    brackets_lines = bracketed > max(1, _HABIT_SHARE * len(paces))
    if len(paces) < _FEWEST_LINES:
        return Norms(brackets_lines=brackets_lines, characters=characters)

    spread = _spread(paces)
    return Norms(
        pace=round(median(paces), 2),
        spread=round(spread, 2),
        text_follows_time=spread < 0.9 * _spread(durations),
        brackets_lines=brackets_lines,
        characters=characters,
    )


def _spread(values: list[float]) -> float:
    middle = median(values)
    return 1.4826 * median([abs(value - middle) for value in values])


def pace_of(text: str, span: Span) -> float:
    """The logarithm of characters a second, so that twice and half as fast are equally odd."""
    return log((len(text) + _SPARE_CHARACTERS) * 1000 / (max(span.length, 0) + _SPARE_MS))


def palette(norms: Norms) -> list[str]:
    """The language's letters and marks for a text editor, without those that have strayed in."""
    alphabet = norms.alphabet
    return own_letters(
        {
            character: count
            for character, count in norms.characters.items()
            if alphabet is None or alphabet.covers(character)
        }
    )
