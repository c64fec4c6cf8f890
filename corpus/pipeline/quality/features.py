"""What the quality network hears of a stretch of sound. Training uses the same functions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.audio.samples import Samples

Grid = NDArray[np.float32]  # a row for each frame

RATE = 16_000
HOP = 256  # samples
FRAME = 2 * HOP

BANDS = 40
BANDS_IN_GROUP = 5
GROUPS = BANDS // BANDS_IN_GROUP
FEATURES = 2 * BANDS + GROUPS + 1

_TAPER = np.hanning(FRAME + 1)[:-1].astype(np.float32)

# In bins of 31.25 Hz, wider as they rise. Rumble under about 50 Hz masks no speech and is left out.
_EDGES = np.round(np.geomspace(2 + 14, 256 + 14, BANDS + 1) - 14).astype(int)
_GROUP_EDGES = _EDGES[::BANDS_IN_GROUP]

_DEPTH = 1e-8  # of the clip's mean power; fainter bands all sound alike
_FLOOR_SHARE = 0.1  # of a clip's frames lie under a band's floor


class Excerpt(NamedTuple):
    """Sound at `RATE`, in which the clip runs from sample `start` to `end`."""

    samples: Samples
    start: int
    end: int


def features(excerpt: Excerpt) -> Grid:
    """Each band in bels over the clip's level and over its own floor, each group's peakiness,
    and whether the frame lies in the clip. None of these changes with the recording's level.
    """
    power = spectrogram(excerpt.samples)
    inside = clip_frames(excerpt)

    level = power[inside, _EDGES[0] :].sum(axis=1).mean()
    power /= max(level, power.max() * _DEPTH, np.float32(1e-30))
    power += np.float32(_DEPTH / 10)

    levels = np.log10(_summed(power, _EDGES) + np.float32(_DEPTH))
    rank = int(_FLOOR_SHARE * (inside.stop - inside.start))
    floors = np.partition(levels[inside], rank, axis=0)[rank]

    # A voice's harmonics stand out less as noise or echo fills the gaps between them.
    widths = np.diff(_GROUP_EDGES).astype(np.float32)
    peakiness = np.log(grouped(power) / widths) - grouped(np.log(power)) / widths

    marks = np.zeros((len(power), 1), np.float32)
    marks[inside] = 1
    return np.concatenate([levels, levels - floors, peakiness, marks], axis=1)


def spectrogram(samples: Samples) -> Grid:
    """Power in each bin, for an even number of frames, since the network takes them in pairs."""
    halves = samples[: (_frame_count(samples) + 1) * HOP].reshape(-1, HOP)
    frames = np.concatenate([halves[:-1], halves[1:]], axis=1)
    frames *= _TAPER

    spectra = np.fft.rfft(frames, norm="ortho")  # unscaled, numpy takes twice as long
    power: Grid = np.square(spectra.real) + np.square(spectra.imag)
    return power


def clip_frames(excerpt: Excerpt) -> slice:
    """The frames that are centred in the clip: at least one."""
    count = _frame_count(excerpt.samples)
    first = min(max(excerpt.start // HOP - 1, 0), count - 1)
    return slice(first, min(max(excerpt.end // HOP - 1, first + 1), count))


def grouped(bins: Grid) -> Grid:
    return _summed(bins, _GROUP_EDGES)


def _summed(bins: Grid, edges: NDArray[np.int_]) -> Grid:
    return np.add.reduceat(bins[:, : edges[-1]], edges[:-1], axis=1)


def _frame_count(samples: Samples) -> int:
    return (1 + (len(samples) - FRAME) // HOP) // 2 * 2
