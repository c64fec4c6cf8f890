"""Better boundaries for one line, where it clips its speech or runs on far beyond it."""

from typing import NamedTuple

from corpus.pipeline.realignment.hearing import Hearing, Line, widened
from corpus.pipeline.realignment.settings import RealignmentSettings
from corpus.pipeline.spans import Span, Timeline

_REACH_MS = 2000
_LONGEST_MS = 60_000
_PADDING_MS = 80
_LEAST_GAIN = 8.0  # in log-likelihood, from letting the text run outside the line
_PAUSE_NEAR_MS = 150


class Better(NamedTuple):
    span: Span
    is_clipped: bool  # or else it is only slack


def better_boundaries(
    line: Line, annotated: Timeline, hearing: Hearing, settings: RealignmentSettings
) -> Better | None:
    """They never reach into what else is `annotated`, whose speech is its own."""
    span = line.span
    if span.length > _LONGEST_MS:
        return None

    room = _room_around(span, annotated, hearing.duration_ms)
    free, confined = hearing.find(line, room), hearing.find(line, span)
    if not free:
        return None

    is_likelier = not confined or free.score - confined.score >= _LEAST_GAIN
    tokens = (free if is_likelier or not confined else confined).span
    if not span.overlap(tokens):
        return None

    both = Span(min(span.start, tokens.start), max(span.end, tokens.end))
    loudness = hearing.loudness(both, line.channel)
    speech = loudness.speech_around(tokens)
    start, end = (
        max(speech.start - _PADDING_MS, room.start),
        min(speech.end + _PADDING_MS, room.end),
    )

    def is_clipped(outside: Span) -> bool:
        return is_likelier and loudness.loud_ms(outside) >= settings.min_clipped_ms

    # A line that clips one end has often been shifted, and then has as much to spare at the other.
    clipped = is_clipped(Span(start, span.start)), is_clipped(Span(span.end, end))
    least_slack_ms = settings.min_clipped_ms if any(clipped) else settings.min_slack_ms

    def is_slack(spare: Span, edge_ms: int) -> bool:
        is_at_pause = loudness.pause_in(widened(Span(edge_ms, edge_ms), _PAUSE_NEAR_MS))
        return spare.length >= least_slack_ms and bool(is_at_pause)

    better = Span(
        start if clipped[0] or is_slack(Span(span.start, start), start) else span.start,
        end if clipped[1] or is_slack(Span(end, span.end), end) else span.end,
    )
    return Better(better, any(clipped)) if better != span else None


def _room_around(span: Span, others: Timeline, duration_ms: int) -> Span:
    """As far as a line could grow without entering another."""
    reach = Span(max(span.start - _REACH_MS, 0), min(span.end + _REACH_MS, duration_ms))
    before = others.within(Span(reach.start, span.start))
    after = others.within(Span(span.end, reach.end))
    return Span(before[-1].end if before else reach.start, after[0].start if after else reach.end)
