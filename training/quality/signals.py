"""Random curves and filters, from which rooms, noises and recorders are drawn."""

import functools

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from corpus.pipeline.quality.features import RATE

Wave = NDArray[np.floating]


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def unit(wave: Wave) -> Wave:
    """At an RMS of 1, unless silent."""
    return np.asarray(wave / (np.sqrt(np.mean(np.square(wave))) + 1e-12), np.float32)


def white(random: Generator, length: int) -> Wave:
    return random.standard_normal(length, np.float32)


def drift(random: Generator, length: int, hertz: float) -> Wave:
    """A curve of about unit spread that turns `hertz` times a second."""
    knots = random.standard_normal(int(length / RATE * hertz) + 2)
    curve: Wave = np.interp(np.arange(length) * (hertz / RATE), np.arange(len(knots)), knots)
    return curve


@functools.cache
def frequencies(length: int) -> Wave:
    return np.asarray(np.maximum(np.fft.rfftfreq(length, 1 / RATE), 1), np.float32)


def colour(random: Generator, length: int, tilt_db: float, ripple_db: float) -> Wave:
    """A gain for each frequency: a tilt for each octave, and random hills and dips."""
    octaves = np.sort(random.uniform(-5, 3, 12))  # from 1 kHz
    octaves[0], octaves[-1] = -5, 3
    gains = 10 ** ((tilt_db * octaves + random.normal(0, ripple_db, len(octaves))) / 20)
    return np.interp(frequencies(length), 1000 * 2**octaves, gains).astype(np.float32)


def band(length: int, low: float, high: float) -> Wave:
    """The gains of second-order Butterworth filters that pass from `low` to `high` hertz."""
    hertz = frequencies(length)
    below, above = np.square(low / hertz), np.square(hertz / high)
    gains: Wave = 1 / np.sqrt((1 + np.square(below)) * (1 + np.square(above)))
    return gains


def transform(wave: Wave, length: int) -> NDArray[np.inexact]:
    # Only when it is asked to scale does numpy keep to single precision, which is far faster.
    return np.fft.rfft(wave.astype(np.float32), length, norm="forward") * np.float32(length)


def filtered(wave: Wave, response: NDArray[np.inexact]) -> Wave:
    """Circular: what rings past the end comes back at the start."""
    return np.fft.irfft(transform(wave, len(wave)) * response, len(wave)).astype(np.float32)


def convolved(wave: Wave, response: Wave) -> Wave:
    return filtered(wave, transform(response, len(wave)))
