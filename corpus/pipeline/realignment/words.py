"""The time of each word of a line."""

import re
from itertools import pairwise

from corpus.pipeline.alignment.emissions import Spelling
from corpus.pipeline.alignment.viterbi import align, word_spans
from corpus.pipeline.realignment.hearing import Hearing
from corpus.pipeline.spans import Span

_LEAD_MS = 30  # a model marks a word's first sound about this long after it begins

Place = tuple[int, int, int, int]  # a start and an end in the text, then from the line's start


def word_times(
    text: str, spelling: Spelling, span: Span, channel: int | None, hearing: Hearing
) -> list[Place]:
    """Words meet unless there is a pause between them. One that has no letters has no time."""
    emissions = hearing.emissions(span, channel)
    found = align(emissions.log_probs, spelling.tokens) if len(spelling.tokens) else None
    if not found:
        return []

    marked, loudness = word_spans(emissions, spelling, found), hearing.loudness(span, channel)
    tokens = list(marked.values())
    speech = loudness.speech_around(Span(tokens[0].start, tokens[-1].end))

    edges = [speech.start]
    for word, following in pairwise(tokens):
        joint = max(word.end, following.start - _LEAD_MS)
        edges += loudness.pause_in(Span(word.end, following.start)) or (joint, joint)
    edges.append(speech.end)

    times = [min(max(ms - span.start, 0), span.length) for ms in edges]
    letters = [word.span() for word in re.finditer(r"\S+", text)]
    places = zip(marked, times[::2], times[1::2], strict=True)
    return [(*letters[index], start, end) for index, start, end in places if start < end]
