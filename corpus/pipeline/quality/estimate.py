"""The SNR and C50 of clips of speech, by a small network that `training/quality` makes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpus.pipeline.audio.samples import Samples, to_samples
from corpus.pipeline.audio.source import Source
from corpus.pipeline.networks.runtime import session
from corpus.pipeline.quality.features import RATE, Excerpt, features
from corpus.pipeline.quality.verdict import Quality, overall
from corpus.pipeline.spans import Span

NETWORK = Path(__file__).with_name("network.onnx")

# What the network was fitted to. Noise is heard best around a clip, and the room just after it.
BEFORE_MS, AFTER_MS = 250, 400
_SHORTEST_EXCERPT_MS = 2000
_LONGEST_PIECE_MS = 5000
LOWEST_DB, HIGHEST_DB = -15.0, 35.0

_MS_FOR_A_PIECE = 10_000  # rooms and noises change slowly, so half of a long clip is enough
_MOST_PIECES = 5


def estimate(
    source: Source, spans: Sequence[Span], channels: Sequence[int | None]
) -> list[Quality]:
    """One answer for each span, heard on its channel. Silence has the lowest of both figures."""
    return [_of_clip(source, span, channel) for span, channel in zip(spans, channels, strict=True)]


def _of_clip(source: Source, span: Span, channel: int | None) -> Quality:
    excerpts = [_excerpt(source, piece, channel) for piece in pieces(span)]
    heard = [each for each in excerpts if _has_sound(each.samples[each.start : each.end])]
    if not heard:
        return Quality(LOWEST_DB, LOWEST_DB)

    return overall([(_of_excerpt(excerpt), 1) for excerpt in heard])


def pieces(span: Span) -> list[Span]:
    """All of a short clip. Of a longer one, the middle of each of a few equal parts."""
    count = min(max(1, -(-span.length // _MS_FOR_A_PIECE)), _MOST_PIECES)
    length = min(span.length // count, _LONGEST_PIECE_MS)
    first = span.start + (span.length // count - length) // 2
    starts = [first + index * span.length // count for index in range(count)]
    return [Span(start, start + length) for start in starts]


def _excerpt(source: Source, piece: Span, channel: int | None) -> Excerpt:
    spare = max(0, _SHORTEST_EXCERPT_MS - BEFORE_MS - piece.length - AFTER_MS) // 2
    start = max(piece.start - BEFORE_MS - spare, 0)
    end = min(piece.end + AFTER_MS + spare, source.info.duration_ms)

    samples = source.read(
        Span(start, max(end, start + 100)), RATE, channel
    )  # a few frames at least
    first, last = (to_samples(max(0, ms - start), RATE) for ms in piece)
    return Excerpt(samples, first, last)


def _has_sound(samples: Samples) -> bool:
    return len(samples) > 0 and bool(samples.max() > samples.min())


def _of_excerpt(excerpt: Excerpt) -> Quality:
    (found,) = session(NETWORK).run(["quality"], {"features": features(excerpt)[np.newaxis]})
    return Quality(*np.clip(found[0], LOWEST_DB, HIGHEST_DB).tolist())
