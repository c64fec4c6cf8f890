"""Error rates over many clips, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from corpus.pipeline.scoring.errors import Errors

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Draws = NDArray[np.float64]

RESAMPLES = 1000
MOST_SOURCES = 200

_DRAWN_AT_ONCE = 2_000_000


class Scored(NamedTuple):
    id: str
    language: str
    domain: str
    source: str
    errors: Errors


class Rate(Struct, frozen=True):
    """Errors for each unit of the reference, so 0.25 is 25%, with its 95% interval."""

    value: float
    low: float
    high: float


class Score(Struct, frozen=True):
    name: str
    clips: int
    characters: int
    cer: Rate
    wer: Rate


class Scores(Struct, frozen=True):
    """`macro` is the mean over languages. `pooled` counts every character alike."""

    macro: Score
    pooled: Score
    languages: list[Score]
    domains: list[Score]
    sources: list[Score]


def summarise(lines: Sequence[Scored]) -> Scores:
    """There is at least one line, and each has a reference. Their order does not matter."""
    import numpy as np

    lines = sorted(lines)
    by_language = grouped(lines, lambda line: line.language)
    sums = {code: resampled([line.errors for line in own]) for code, own in by_language.items()}

    def scores(groups: dict[str, list[Scored]]) -> list[Score]:
        return [
            _score(name, own, rates_of(resampled([line.errors for line in own])))
            for name, own in groups.items()
        ]

    return Scores(
        macro=_score("", lines, np.mean([rates_of(own) for own in sums.values()], axis=0)),
        pooled=_score("", lines, rates_of(np.sum(list(sums.values()), axis=0))),
        languages=[_score(code, by_language[code], rates_of(own)) for code, own in sums.items()],
        domains=scores(grouped(lines, lambda line: line.domain)),
        sources=scores(_worst_sources(lines)),
    )


def grouped(lines: Sequence[Scored], key: Callable[[Scored], str]) -> dict[str, list[Scored]]:
    groups = defaultdict(list)
    for line in lines:
        groups[key(line)].append(line)
    return dict(sorted(groups.items()))


def resampled(counts: Sequence[Sequence[float]]) -> "Draws":
    """The columns' sums: in the first row as they are, then for each draw of as many clips."""
    import numpy as np

    table = np.array(counts, np.float64)
    size, random = len(table), np.random.default_rng(len(table) + abs(int(table.sum())))

    sums = [table.sum(axis=0, keepdims=True)]
    at_once = max(1, _DRAWN_AT_ONCE // size)
    for done in range(0, RESAMPLES, at_once):
        drawn = random.integers(size, size=(min(at_once, RESAMPLES - done), size))
        sums.append(np.stack([column[drawn].sum(axis=1) for column in table.T], axis=1))
    return np.concatenate(sums)


def rates_of(sums: "Draws") -> "Draws":
    """Columns come in pairs: errors, then the length of the reference."""
    return sums[:, 0::2] / sums[:, 1::2]


def interval(draws: "Draws") -> Rate:
    import numpy as np

    low, high = np.percentile(draws[1:], [2.5, 97.5])
    return Rate(float(draws[0]), float(low), float(high))


def _score(name: str, lines: Sequence[Scored], rates: "Draws") -> Score:
    characters = sum(line.errors.chars for line in lines)
    return Score(name, len(lines), characters, interval(rates[:, 0]), interval(rates[:, 1]))


def _worst_sources(lines: Sequence[Scored]) -> dict[str, list[Scored]]:
    """By the errors that each has beyond its language's rate, which weighs both rate and size."""
    usual = {
        code: sum(line.errors.char_errors for line in own) / sum(line.errors.chars for line in own)
        for code, own in grouped(lines, lambda line: line.language).items()
    }

    def spared(own: list[Scored]) -> float:
        return sum(usual[one.language] * one.errors.chars - one.errors.char_errors for one in own)

    sources = grouped(lines, lambda line: line.source)
    return dict(sorted(sources.items(), key=lambda pair: spared(pair[1]))[:MOST_SOURCES])
