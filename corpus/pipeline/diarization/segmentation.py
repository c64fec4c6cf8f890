"""Who speaks in each window of ten seconds, by pyannote's segmentation model."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.audio.samples import Samples, decibels, to_samples
from corpus.pipeline.audio.source import Source
from corpus.pipeline.networks.runtime import batched, fed_ahead
from corpus.pipeline.spans import Span

RATE = 16_000
FRAMES = 589  # in a window
VOICES = 3  # that the model tells apart in a window
FRAME_MS = 16.875

_WINDOW_MS = 10_000
_FIRST_FRAME_MS = 22.5  # a frame hears 62 ms, and stands for the middle of them
_FRAMED = slice(360, 360 + 270 * FRAMES)  # the same, in samples of a window
_GRID_FRAMES = 8  # windows start on whole frames that are also whole milliseconds
_BATCH = {"cpu": 4, "cuda": 64}
_LEVEL_DBFS = -26
_SILENT_DBFS = -90  # the last bit of a 16-bit recording

# The model's classes: nobody, each voice alone, and each pair.
_CLASSES = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32
)


@dataclass(frozen=True)
class Windows:
    """A voice's number means nothing outside its window."""

    starts: Sequence[int]  # frames
    activity: NDArray[np.float16]  # the probability of speech by window, voice and frame
    loudness: Samples  # the RMS of each frame of the recording

    @property
    def frames(self) -> int:
        return self.starts[-1] + FRAMES


def frame_time(frame: int) -> int:
    return round(_FIRST_FRAME_MS + frame * FRAME_MS) if frame else 0


def segment(source: Source, model: Path, step_seconds: float, device: str, threads: int) -> Windows:
    network = batched(model, device)
    starts = _starts(source.info.duration_ms, step_seconds)

    def run(windows: Samples) -> Iterable[tuple[Samples, Samples]]:
        voices = np.exp(network(levelled(windows)[:, np.newaxis])) @ _CLASSES
        frames = windows[:, _FRAMED].reshape(len(windows), FRAMES, -1)
        return zip(voices, frames.std(axis=2), strict=True)

    activity = np.empty((len(starts), VOICES, FRAMES), np.float16)
    loudness = np.zeros(starts[-1] + FRAMES, np.float32)
    found = fed_ahead(run, _batches(source, starts, _BATCH[device]), device, threads)
    for index, (voices, levels) in enumerate(itertools.chain.from_iterable(found)):
        activity[index] = voices.T
        loudness[starts[index] : starts[index] + FRAMES] = levels
    return Windows(starts, activity, loudness)


def _starts(duration_ms: int, step_seconds: float) -> list[int]:
    grid_ms = _GRID_FRAMES * FRAME_MS
    step = round(step_seconds * 1000 / grid_ms) * _GRID_FRAMES
    last = max(0, int(np.ceil((duration_ms - _WINDOW_MS) / grid_ms))) * _GRID_FRAMES
    return [*range(0, last, step), last]


def _batches(source: Source, starts: Sequence[int], size: int) -> Iterator[Samples]:
    """Windows overlap, but each stretch of the recording is read once."""
    length = to_samples(_WINDOW_MS, RATE)
    window, end = np.zeros(length, np.float32), 0

    for first in range(0, len(starts), size):
        batch = []
        for start in starts[first : first + size]:
            fresh = Span(end, round(start * FRAME_MS) + _WINDOW_MS)
            window, end = np.concatenate([window, source.read(fresh, RATE)])[-length:], fresh.end
            batch.append(window)
        yield np.stack(batch)


def levelled(sounds: Samples) -> Samples:
    """Each row at an ordinary level and with no offset. Faint speech escapes all the networks."""
    spread = np.maximum(sounds.std(axis=-1, keepdims=True), decibels(_SILENT_DBFS))
    centred = sounds - sounds.mean(axis=-1, keepdims=True)
    scaled: Samples = centred * (decibels(_LEVEL_DBFS) / spread)
    return scaled
