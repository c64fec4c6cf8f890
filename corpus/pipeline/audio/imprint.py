"""Know a copy of a recording from a small summary of it, after the recording itself has gone.

An imprint is a version byte, then a byte for each step of 40 ms: its five marks, each plus one, as
the digits of a number in base 3, lowest first.
"""

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.audio.marks import MARKS_A_STEP, STEP_MS, Marks, marks
from corpus.pipeline.audio.source import Source
from corpus.pipeline.errors import Refusal
from corpus.pipeline.spans import Span

_VERSION = b"\x01"
_PLACES = 3 ** np.arange(MARKS_A_STEP)
_MARKS_OF_BYTE = (np.arange(3**MARKS_A_STEP)[:, None] // _PLACES % 3 - 1).astype(np.int8)

_CANDIDATES = 8
_BLOCK_STEPS = 75  # judged together as the same sound or not

# A mark that agrees scores 1. In a copy a mark often fades to 0, but hardly ever turns over.
_OPPOSED_COST, _FADED_COST = 4.0, 0.4
_LEAST_SCORE = 50
_LEAST_SCORE_A_STEP = 1.15
_LEAST_STEPS = _LEAST_SCORE // MARKS_A_STEP

# In speech the commonest patterns of marks fill a fifth of the steps; in beeps, most of them.
_COMMON_PATTERNS, _PLAIN_SHARE = 4, 0.55

# These count only steps that have a mark, so pauses and padding make no difference.
_MOST = 0.6
_LONG_OVERLAP_STEPS = 8_000 // STEP_MS
_LONG_PASSAGE_STEPS = 120_000 // STEP_MS

_OPENING_STEPS, _MOST_LEAD, _LEAST_LIKENESS = 60_000 // STEP_MS, 5, 0.15


def imprint(source: Source) -> bytes:
    """A summary of the whole recording, at 200 bits a second."""
    pieces = (((piece + 1) @ _PLACES).astype(np.uint8).tobytes() for piece in marks(source))
    return _VERSION + b"".join(pieces)


def offset_of(original: bytes, other: bytes) -> int | None:
    """The milliseconds from a time in the original to that time in its copy; None if no copy.

    Either may be an excerpt of the other, or one may begin before the other ends.
    """
    first, second = _unpack(original), _unpack(other)
    shorter = min(_sounding(first).sum(), _sounding(second).sum())
    if shorter < _LEAST_STEPS:
        return None

    for lag in _likely_lags(first, second):
        start, end = max(0, -lag), min(len(first), len(second) - lag)
        if _is_copy(first[start:end], second[start + lag : end + lag], shorter):
            return lag * STEP_MS
    return None


def may_start_alike(original: bytes, other: bytes) -> bool:
    """A test far quicker than `offset_of`, which a copy that starts within a few steps passes."""
    first, second = (
        _unpack(one[: 1 + _OPENING_STEPS]).ravel().astype(np.float32) for one in (original, other)
    )
    size = min(len(first), len(second))
    first, second = first[:size], second[:size]
    agreement = (
        np.correlate(np.pad(first, _MOST_LEAD * MARKS_A_STEP), second)[::MARKS_A_STEP]
        if size
        else np.zeros(1)
    )
    return bool(agreement.max() >= _LEAST_LIKENESS * np.sqrt((first @ first) * (second @ second)))


def is_telling(imprinted: bytes) -> bool:
    """Whether a copy would be known by it. A tone or a steady noise is like any other."""
    return offset_of(imprinted, imprinted) is not None


def excerpt(imprinted: bytes, span: Span) -> bytes:
    """The imprint of one stretch, whose start is a whole number of steps."""
    return imprinted[:1] + imprinted[1:][span.start // STEP_MS : span.end // STEP_MS]


def _unpack(packed: bytes) -> Marks:
    steps = np.frombuffer(packed[1:], np.uint8)
    if packed[:1] != _VERSION or steps.max(initial=0) >= len(_MARKS_OF_BYTE):
        raise Refusal("A recording's imprint is damaged, or was made by a newer Tiercel.")
    return _MARKS_OF_BYTE[steps]


def _sounding(steps: Marks) -> NDArray[np.bool_]:
    return np.asarray(steps.any(axis=1))


def _likely_lags(first: Marks, second: Marks) -> list[int]:
    """Where the marks agree furthest beyond chance, best first."""
    size = 1 << (len(first) + len(second)).bit_length()
    spectrum = sum(
        np.fft.rfft(ours, size).conj() * np.fft.rfft(theirs, size)
        for ours, theirs in zip(first.T, second.T, strict=True)
    )
    lags = np.arange(1 - len(first), len(second))
    agreement = np.rint(np.fft.irfft(spectrum, size)[lags])

    # Chance agreement grows with the root of the overlap, and would drown a short true one.
    overlap = np.minimum(len(first), len(second) - lags) - np.maximum(0, -lags)
    surprise = agreement / np.sqrt(overlap)

    best = np.argpartition(-surprise, _CANDIDATES)[:_CANDIDATES]
    return [int(lag) for lag in lags[best[np.argsort(-surprise[best])]]]


def _is_copy(first: Marks, second: Marks, shorter: int) -> bool:
    """Judge two aligned overlaps. `shorter` is the sounding steps of the shorter recording."""
    both = _sounding(first) & _sounding(second)
    overlap = min(_sounding(first).sum(), _sounding(second).sum())
    first, second = first[both], second[both]
    if len(first) < _LEAST_STEPS:
        return False

    scores = _scores(first, second)
    same = _in_agreeing_block(scores)
    if scores[same].sum() < _LEAST_SCORE or _is_plain(first[same]) or _is_plain(second[same]):
        return False

    # An announcement in common is neither most of the overlap nor a long passage.
    enough = max(_MOST * overlap, min(_MOST * shorter, _LONG_OVERLAP_STEPS))
    return bool(same.sum() >= min(enough, _LONG_PASSAGE_STEPS))


def _is_plain(steps: Marks) -> bool:
    # A sound's end has the marks of its start, negated, so the two count as one pattern.
    counts = np.sort(np.bincount(np.abs(steps @ _PLACES)))
    return bool(counts[-_COMMON_PATTERNS:].sum() > _PLAIN_SHARE * len(steps))


def _scores(first: Marks, second: Marks) -> NDArray[np.float64]:
    product = first * second
    faded = np.abs(first - second) == 1
    scores = (product > 0) - _OPPOSED_COST * (product < 0) - _FADED_COST * faded
    return np.asarray(scores.sum(axis=1))


def _in_agreeing_block(scores: NDArray[np.float64]) -> NDArray[np.bool_]:
    blocks = max(1, len(scores) // _BLOCK_STEPS)
    block = np.arange(len(scores)) * blocks // len(scores)
    means = np.bincount(block, scores) / np.bincount(block)
    return np.asarray(means[block] >= _LEAST_SCORE_A_STEP)
