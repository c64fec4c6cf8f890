"""Whether all of a file's lines are out of time with its recording, and by how much.

Each of some lines is looked for by its text, among the speech around it. If most are found along
one straight line of time against time, the edges of their speech then say just where that runs.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpus.pipeline.realignment.fitting import Match, consensus, fitted
from corpus.pipeline.realignment.hearing import Hearing, Line, widened
from corpus.pipeline.realignment.retiming import MAX_OFFSET_MS, MAX_RATE, MIN_RATE, Retiming
from corpus.pipeline.realignment.settings import RealignmentSettings
from corpus.pipeline.spans import Span

_LEAST_TOKENS = 8  # a shorter line is found almost anywhere
_LONGEST_MS = 30_000
_SEARCHED, _MEASURED = 30, 120  # lines

_NEAR_MS = 12_000  # holds enough other speech that finding a line in it means something
_OPENING_MS = 5 * 60_000  # of a file's lines, which even a great drift has not carried far
_CLOSE_MS = 600
_HASTE = 7.5  # about two letters a second, which found the most Mboshi lines

_LEAST_OVERHANG_MS = 60  # of the speech beyond a line's own span
_AT_AN_END_MS = 150


class Found(NamedTuple):
    retiming: Retiming
    lines_heard: int
    lines_fitting: int


def find_retiming(
    lines: Sequence[Line], origin_ms: int, hearing: Hearing, settings: RealignmentSettings
) -> Found | None:
    """`lines` are in the recording's time, and the result is for the file's own.

    None if they are in time, if no one correction serves, or if too little is known.
    """
    usable = [one for one in lines if len(one.tokens) >= _LEAST_TOKENS]
    usable = sorted((one for one in usable if one.span.length <= _LONGEST_MS), key=_start)
    if len(usable) < settings.min_lines:
        return None

    rough = _search(usable, Retiming(), hearing, settings)
    if not rough and (guess := _search_opening(usable, origin_ms, hearing, settings)):
        rough = _search(usable, guess, hearing, settings)
    if not rough or _furthest_ms(rough.retiming, usable) < settings.min_shift_ms / 2:
        return None

    matches = _measure(_spread(usable, _MEASURED), rough.retiming, hearing)
    if len(matches) < settings.min_lines:
        return None

    retiming = _kept_inside(fitted(matches), lines, hearing.duration_ms)
    if _furthest_ms(retiming, usable) < settings.min_shift_ms or not _cuts_speech(matches):
        return None
    return rough._replace(retiming=Retiming(retiming.time(origin_ms) - origin_ms, retiming.rate))


def _search(
    lines: Sequence[Line], guess: Retiming, hearing: Hearing, settings: RealignmentSettings
) -> Found | None:
    sample = _spread(lines, _SEARCHED)
    places = [widened(guess.span(line.span), _NEAR_MS) for line in sample]
    return _agreed(sample, places, hearing, settings)


def _search_opening(
    lines: Sequence[Line], origin_ms: int, hearing: Hearing, settings: RealignmentSettings
) -> Retiming | None:
    """Wherever any offset and drift could have put them."""
    early = sum(line.span.start <= lines[0].span.start + _OPENING_MS for line in lines)
    sample = _spread(lines[: max(early, 2 * settings.min_lines)], _SEARCHED)

    def reach(span: Span) -> Span:
        start, end = span.shifted(-origin_ms)
        drifted = Span(round(start * MIN_RATE), round(end * MAX_RATE))
        return widened(drifted.shifted(origin_ms), MAX_OFFSET_MS)

    found = _agreed(sample, [reach(line.span) for line in sample], hearing, settings)
    return found.retiming if found else None


def _agreed(
    lines: Sequence[Line], places: Sequence[Span], hearing: Hearing, settings: RealignmentSettings
) -> Found | None:
    """What most lines bear out, in every third of the file."""
    spots = [hearing.find(line, place, _HASTE) for line, place in zip(lines, places, strict=True)]
    heard = {index: Match(lines[index].span, one.span) for index, one in enumerate(spots) if one}
    if len(heard) < settings.min_lines:
        return None

    retiming, agrees = consensus(list(heard.values()))
    fits = np.zeros(len(lines), bool)
    fits[list(heard)] = agrees

    is_enough = fits.sum() >= max(settings.min_lines, settings.min_share * len(lines))
    is_even = all(third.mean() >= settings.min_share / 2 for third in np.array_split(fits, 3))
    return Found(retiming, len(lines), int(fits.sum())) if is_enough and is_even else None


def _measure(lines: Sequence[Line], rough: Retiming, hearing: Hearing) -> list[Match]:
    matches = []
    for line in lines:
        if found := hearing.find(line, widened(rough.span(line.span), _CLOSE_MS)):
            speech = hearing.loudness(found.span, line.channel).speech_around(found.span)
            matches.append(Match(line.span, speech))
    return matches


def _cuts_speech(matches: Sequence[Match]) -> bool:
    """Some annotators leave every pause on one side of its line. That is no fault."""
    overhangs = [max(line.start - speech.start, speech.end - line.end) for line, speech in matches]
    thirds = np.array_split(np.array(overhangs), 3)
    return any(np.median(third) >= _LEAST_OVERHANG_MS for third in thirds)


def _kept_inside(retiming: Retiming, lines: Sequence[Line], duration_ms: int) -> Retiming:
    """A line that would stick out of the recording by a little ended just where that does."""
    early_ms = -retiming.time(min(line.span.start for line in lines))
    late_ms = retiming.time(max(line.span.end for line in lines)) - duration_ms
    nudges = [sign * ms for sign, ms in ((1, early_ms), (-1, late_ms)) if 0 < ms <= _AT_AN_END_MS]
    return retiming._replace(offset_ms=retiming.offset_ms + sum(nudges))


def _furthest_ms(retiming: Retiming, lines: Sequence[Line]) -> int:
    return max(abs(retiming.time(ms) - ms) for ms in (lines[0].span.start, lines[-1].span.end))


def _spread(lines: Sequence[Line], most: int) -> list[Line]:
    places = np.linspace(0, len(lines) - 1, min(most, len(lines))).round()
    return [lines[int(place)] for place in places]


def _start(line: Line) -> int:
    return line.span.start
