"""Scores of synthetic speech, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from corpus.pipeline.scoring.rates import Rate, interval, rates_of, resampled

if TYPE_CHECKING:
    from corpus.pipeline.scoring.rates import Draws

MEASURES = {"cer": "CER", "similarity": "Speaker similarity", "utmos": "UTMOS"}

# What a clip with no sound scores, unless a real one scored lower still.
_WORST = {"similarity": 0.0, "utmos": 1.0}


class Measures(Struct, frozen=True, omit_defaults=True):
    """Of one clip. What is None was not measured."""

    chars: int  # of its text
    char_errors: int | None = None
    similarity: float | None = None
    utmos: float | None = None


class Measured(NamedTuple):
    language: str
    is_missing: bool
    own: Measures
    real: Measures


class Figures(Struct, frozen=True):
    cer: Rate | None = None
    similarity: Rate | None = None
    utmos: Rate | None = None


class SpeechScore(Struct, frozen=True):
    """`real` is what the real recordings of the same prompts score."""

    name: str
    clips: int
    missing: int
    own: Figures
    real: Figures


class SpeechScores(Struct, frozen=True):
    """`macro` is the mean over the languages that have each measure."""

    macro: SpeechScore
    languages: list[SpeechScore]


def summarise(clips: Sequence[Measured]) -> SpeechScores:
    """There is at least one clip."""
    by_language = defaultdict(list)
    for clip in clips:
        by_language[clip.language].append(clip)

    groups = dict(sorted(by_language.items()))
    own = {code: _draws(code, _with_the_missing(group)) for code, group in groups.items()}
    real = {code: _draws(code, [clip.real for clip in group]) for code, group in groups.items()}

    def score(name: str, codes: list[str]) -> SpeechScore:
        missing = [clip.is_missing for code in codes for clip in groups[code]]
        figures = (_mean([draws[code] for code in codes]) for draws in (own, real))
        return SpeechScore(name, len(missing), sum(missing), *figures)

    return SpeechScores(score("", list(groups)), [score(code, [code]) for code in groups])


def _with_the_missing(clips: Sequence[Measured]) -> list[Measures]:
    """A missing clip is as bad as the system's worst, so that leaving one out never pays."""
    spoken = [clip.own for clip in clips if not clip.is_missing]
    rate = max([1.0, *((one.char_errors or 0) / one.chars for one in spoken)])
    worst = {
        name: min([floor, *(getattr(one, name) or floor for one in spoken)])
        for name, floor in _WORST.items()
    }

    def stand_in(real: Measures) -> Measures:
        errors = None if real.char_errors is None else round(rate * real.chars)
        means = {name: low for name, low in worst.items() if getattr(real, name) is not None}
        return Measures(real.chars, errors, **means)

    return [stand_in(clip.real) if clip.is_missing else clip.own for clip in clips]


def _draws(language: str, clips: Sequence[Measures]) -> dict[str, "Draws"]:
    pairs: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for clip in clips:
        if clip.char_errors is not None:
            pairs["cer"].append((clip.char_errors, clip.chars))
        for name in _WORST:
            if (value := getattr(clip, name)) is not None:
                pairs[name].append((value, 1))

    # Languages of one size can be dealt the same draws. In one order, they would move together.
    mixed = {name: Random(language).sample(sorted(own), len(own)) for name, own in pairs.items()}
    return {name: rates_of(resampled(own))[:, 0] for name, own in mixed.items()}


def _mean(languages: Sequence[dict[str, "Draws"]]) -> Figures:
    import numpy as np

    found = {name: [draws[name] for draws in languages if name in draws] for name in MEASURES}
    return Figures(**{name: interval(np.mean(own, axis=0)) for name, own in found.items() if own})
