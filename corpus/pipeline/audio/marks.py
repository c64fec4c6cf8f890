"""Five marks for every 40 ms of a recording, which tell it from any other but hold no words.

A mark says whether one fixed, arbitrary half of the frequencies gained on the other half (1), lost
(-1) or neither (0). The halves are finely interleaved, so a mark turns on exactly where the voice's
harmonics lie, which no speaker repeats, and is no measure of any formant, pitch or level.

Stored imprints outlive their recordings: a change to anything here needs a new imprint version.
"""

import hashlib
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from corpus.pipeline.audio.samples import Samples, to_samples
from corpus.pipeline.audio.source import Source
from corpus.pipeline.spans import Span

Marks = NDArray[np.int8]  # a row for each step

STEP_MS = 40
MARKS_A_STEP = 5

_RATE = 8_000
_WINDOW_MS = 256  # long enough to part harmonics, and to hide where a copy's steps begin
_LOWEST_BIN, _HIGHEST_BIN = 64, 864  # 250 to 3,375 Hz, which a telephone keeps
_BINS_A_CELL = 2
_COMPARED_STEPS = 2  # how far apart the two spectra are
_PIECE_STEPS = 750
_BATCH_STEPS = 32  # few enough to stay in the processor's cache
_NEARBY_STEPS = 25  # on each side. Levels are local, so that an excerpt gets the same marks

_ABOVE_BACKGROUND = 1.3  # times the least change nearby, which is that of steady noise
_BELOW_LOUDEST = 0.03  # times the loudest spectrum nearby: 30 dB down
_CLEAR_LEAD = 0.55  # times the size of the whole change


def marks(source: Source) -> Iterator[Marks]:
    """The whole recording's marks, half a minute at a time."""
    steps = (source.info.duration_ms - _WINDOW_MS) // STEP_MS + 1 - _COMPARED_STEPS
    halves = _halves()

    for start in range(0, steps, _PIECE_STEPS):
        end = min(start + _PIECE_STEPS, steps)
        first, last = max(0, start - _NEARBY_STEPS), min(steps, end + _NEARBY_STEPS)

        heard = Span(first * STEP_MS, (last - 1 + _COMPARED_STEPS) * STEP_MS + _WINDOW_MS)
        spectra = _spectra(source.read(heard, _RATE))
        yield _marks_of(spectra, halves)[start - first : end - first]


def _halves() -> NDArray[np.float32]:
    """For each cell and mark, 1 or -1. From a hash, since random generators may change."""
    cells = (_HIGHEST_BIN - _LOWEST_BIN) // _BINS_A_CELL
    digest = hashlib.shake_128(b"Tiercel imprint 1").digest(cells * MARKS_A_STEP)
    bits = np.frombuffer(digest, np.uint8).reshape(cells, MARKS_A_STEP) % 2
    return np.where(bits, 1, -1).astype(np.float32)


def _spectra(samples: Samples) -> NDArray[np.float32]:
    length = to_samples(_WINDOW_MS, _RATE)
    windows = sliding_window_view(samples, length)[:: to_samples(STEP_MS, _RATE)]
    taper = np.hanning(length).astype(np.float32)

    heights = np.empty((len(windows), _HIGHEST_BIN - _LOWEST_BIN), np.float32)
    for start in range(0, len(windows), _BATCH_STEPS):
        batch = slice(start, start + _BATCH_STEPS)
        bins = np.fft.rfft(windows[batch] * taper, norm="ortho")
        heights[batch] = np.abs(bins[:, _LOWEST_BIN:_HIGHEST_BIN])

    # Speech is weaker at higher frequencies, which would otherwise have little say.
    heights *= np.arange(_LOWEST_BIN, _HIGHEST_BIN, dtype=np.float32) ** 0.25
    cells = [heights[:, index::_BINS_A_CELL] for index in range(_BINS_A_CELL)]
    return np.asarray(sum(cells), np.float32)


def _marks_of(spectra: NDArray[np.float32], halves: NDArray[np.float32]) -> Marks:
    change = spectra[_COMPARED_STEPS:] - spectra[:-_COMPARED_STEPS]
    size = np.linalg.norm(change, axis=1)
    level = np.linalg.norm(spectra[_COMPARED_STEPS:], axis=1)

    background = _ABOVE_BACKGROUND * _nearby(size).min(axis=1)
    faint = _BELOW_LOUDEST * _nearby(level).max(axis=1)
    sounding = size > np.maximum(background, faint)

    lead = change @ halves
    clear = np.abs(lead) > _CLEAR_LEAD * size[:, None]
    return np.asarray(np.sign(lead) * (clear & sounding[:, None]), np.int8)


def _nearby(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return sliding_window_view(np.pad(values, _NEARBY_STEPS, "edge"), 2 * _NEARBY_STEPS + 1)
