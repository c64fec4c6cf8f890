"""Whether a tier's text is what is said in a recording, judged from a handful of its lines."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from corpus.pipeline.alignment.emissions import Emissions, Spelling
from corpus.pipeline.alignment.scores import fit, is_judgeable
from corpus.pipeline.annotations.model import Utterance
from corpus.pipeline.spans import Span

LINES = 6

_SHORTEST_MS, _LONGEST_MS = 800, 20_000
_FEWEST_LETTERS = 8  # a shorter text fits almost any sound
_RIVALS = 40


class Match(NamedTuple):
    fit: float | None  # the median of its lines'. None if it has no line that could tell
    lines: int


def match_of(
    utterances: Sequence[Utterance],
    duration_ms: int,
    spell: Callable[[str], Spelling],
    hear: Callable[[Span], Emissions],
) -> Match:
    """The utterances are in the recording's time."""
    telling = [one for one in utterances if _can_tell(one)]
    others = telling[:: len(telling) // _RIVALS + 1]
    inside = [one for one in telling if one.span.start >= 0 and one.span.end <= duration_ms]

    fits = []
    for line in lines_to_hear(inside):
        own = spell(line.text)
        rivals = [spell(one.text).tokens for one in others if one.text != line.text]
        if len(own.tokens) >= _FEWEST_LETTERS and is_judgeable(own):
            fits.append(fit(hear(line.span).log_probs, own.tokens, rivals))
    return Match(round(median(fits), 1) if fits else None, len(fits))


def lines_to_hear(utterances: Sequence[Utterance]) -> list[Utterance]:
    """Spread by time, so that parallel tiers are heard at the same places, and so only once."""
    if len(utterances) <= LINES:
        return list(utterances)

    first, last = utterances[0].span.start, utterances[-1].span.start
    left, chosen = list(utterances), []
    for number in range(LINES):
        moment = first + (last - first) * (number + 0.5) / LINES
        chosen.append(min(left, key=lambda one: abs(one.span.start - moment)))
        left.remove(chosen[-1])
    return chosen


def _can_tell(utterance: Utterance) -> bool:
    letters = sum(1 if one.isascii() else 2 for one in utterance.text if one.isalpha())
    return (
        not utterance.is_placeholder
        and _SHORTEST_MS <= utterance.span.length <= _LONGEST_MS
        and letters >= _FEWEST_LETTERS
    )
