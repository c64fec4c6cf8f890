"""From speakers' turns to clips that each hold one speaker."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from corpus.pipeline.diarization.settings import ClipSettings
from corpus.pipeline.diarization.turns import Turn
from corpus.pipeline.spans import Span, Timeline


class Piece(NamedTuple):
    """A clip, or with `dropped` set, a part of a turn that is in none."""

    span: Span
    speaker: int
    overlap_ms: int  # during which someone else speaks too
    dropped: Literal["", "overlap", "too_short"]


def single_speaker_clips(
    turns: Iterable[Turn],
    speech_in: Callable[[Span], Sequence[Span]],
    settings: ClipSettings,
    avoid: Sequence[Span] = (),
) -> list[Piece]:
    """Each moment of a speaker's turns, outside `avoid`, is in exactly one of their pieces.

    A brief overlap stays in the turns of both speakers. `speech_in` gives the speech in a turn
    that is too long, in the recording's time. No clip bridges the pause before a doubtful turn.
    """
    spans_of: dict[int, list[Span]] = defaultdict(list)
    doubts: dict[int, set[int]] = defaultdict(set)
    for span, speaker, doubtful in turns:
        spans_of[speaker].append(span)
        if doubtful:
            doubts[speaker].add(span.start)
    speakers = {speaker: Timeline(spans) for speaker, spans in spans_of.items()}

    overlaps = _overlaps(speakers.values())
    cut = Timeline(s for s in overlaps.spans if s.length >= _ms(settings.overlap_seconds))
    avoided = Timeline(avoid)
    taken = Timeline(itertools.chain(avoid, *spans_of.values()))

    pieces = []
    for speaker, timeline in speakers.items():
        free = [part for span in timeline.spans for part in avoided.gaps(span)]
        for span in itertools.chain(*map(cut.within, free)):
            pieces.append(Piece(span, speaker, span.length, "overlap"))

        alone = itertools.chain(*map(cut.gaps, free))
        for turn in _joined(alone, taken, doubts[speaker], _ms(settings.merge_gap_seconds)):
            for span in _split(turn, speech_in, settings):
                overlap = sum(part.length for part in overlaps.within(span))
                short = span.length <= _ms(settings.min_seconds)
                pieces.append(Piece(span, speaker, overlap, "too_short" if short else ""))
    return sorted(pieces)


def _overlaps(speakers: Iterable[Timeline]) -> Timeline:
    changes: Counter[int] = Counter()
    for timeline in speakers:
        for span in timeline.spans:
            changes[span.start] += 1
            changes[span.end] -= 1

    times = sorted(changes)
    voices = itertools.accumulate(changes[time] for time in times)
    stretches = zip(itertools.pairwise(times), voices, strict=False)
    return Timeline(Span(*stretch) for stretch, count in stretches if count > 1)


def _joined(
    spans: Iterable[Span], taken: Timeline, doubts: set[int], longest_gap: int
) -> list[Span]:
    joined: list[Span] = []
    for span in spans:
        gap = Span(joined[-1].end, span.start) if joined else None
        if gap and gap.length <= longest_gap and gap.end not in doubts and not taken.within(gap):
            joined[-1] = Span(joined[-1].start, span.end)
        else:
            joined.append(span)
    return joined


def _split(
    turn: Span, speech_in: Callable[[Span], Sequence[Span]], settings: ClipSettings
) -> Iterator[Span]:
    longest = _ms(settings.max_seconds)
    speech = Timeline(speech_in(turn) if turn.length > longest else ())

    waiting = [turn]  # a stack, since a turn of hours could nest deeper than Python's calls may
    while waiting:
        span = waiting.pop()
        if span.length <= longest:
            yield span
        else:
            time = _cut(span, speech, _ms(settings.min_seconds))
            waiting += [Span(time, span.end), Span(span.start, time)]


def _cut(span: Span, speech: Timeline, shortest: int) -> int:
    """Mid-way through the longest silence; else a silence's edge near the middle; else there."""
    middle = _middle(span)
    low, high = span.start + shortest, span.end - shortest
    silences = speech.gaps(span)

    if inner := [silence for silence in silences if low < silence.start and silence.end < high]:
        longest = min(inner, key=lambda silence: (-silence.length, abs(_middle(silence) - middle)))
        return _middle(longest)

    edges = [edge for edge in itertools.chain(*silences) if low < edge < high]
    return min(edges, key=lambda edge: abs(edge - middle), default=middle)


def _middle(span: Span) -> int:
    return (span.start + span.end) // 2


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
