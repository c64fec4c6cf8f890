"""What microphones, recorders and codecs do to a sound."""

import io

import numpy as np
import soundfile
from numpy.random import Generator

from corpus.pipeline.quality.features import HOP, RATE
from training.quality.signals import Wave, band, colour, frequencies, log_uniform

_CODECS = [("MP3", "MPEG_LAYER_III"), ("OGG", "VORBIS"), ("OGG", "OPUS")]


def microphone(random: Generator, length: int) -> Wave:
    """A gain for each frequency, from a telephone's band to the full one."""
    gains = colour(random, length, random.normal(0, 1), random.uniform(0, 3))
    pick = random.random()
    if pick < 0.06:
        return gains * band(length, 300, 3400) ** 2 * (frequencies(length) < 4000)

    gains = gains * band(length, log_uniform(random, 15, 200), RATE)
    return gains * (frequencies(length) < random.uniform(3700, 7800)) if pick < 0.25 else gains


def riding_gain(random: Generator, mix: Wave) -> Wave:
    """For each sample: automatic gain, which lifts the pauses, or a gate, which lowers them."""
    pick = random.random()
    if pick > 0.18:
        return np.ones(len(mix), np.float32)

    levels = np.sqrt(np.square(mix).reshape(-1, HOP).mean(axis=1))
    levels /= levels.max()
    release = np.exp(-HOP / RATE / log_uniform(random, 0.05, 2))
    for index in range(1, len(levels)):
        levels[index] = max(levels[index], levels[index - 1] * release)

    if pick < 0.14:
        gains = np.maximum(levels, log_uniform(random, 0.03, 0.4)) ** -random.uniform(0.3, 0.9)
    else:
        gains = np.clip(levels / log_uniform(random, 0.02, 0.2), 0.1, 1)
    smooth = np.interp(np.arange(len(mix)) / HOP, np.arange(len(gains)), gains)
    return np.asarray(smooth, np.float32)


def stored(random: Generator, mix: Wave) -> Wave:
    """Perhaps clipped, perhaps compressed, and rounded to 16 bits."""
    mix = mix / np.abs(mix).max()
    if random.random() < 0.08:
        mix = np.clip(mix * random.uniform(1.5, 6), -1, 1)

    if random.random() < 0.03:
        container, codec = _CODECS[random.integers(len(_CODECS))]
        file, loss = io.BytesIO(), random.uniform(0.6, 0.97)
        soundfile.write(file, mix / 2, RATE, codec, format=container, compression_level=loss)
        file.seek(0)
        mix = np.resize(soundfile.read(file, dtype="float32")[0], len(mix))

    return np.round(mix * (2**15 * log_uniform(random, 0.03, 1)))
