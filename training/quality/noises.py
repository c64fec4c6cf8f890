"""The noises of field recordings, each drawn afresh."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from corpus.pipeline.quality.features import RATE
from training.quality.material import Material, talk, varied
from training.quality.signals import (
    Wave,
    band,
    colour,
    convolved,
    drift,
    filtered,
    log_uniform,
    unit,
    white,
)

LENGTH = 131_072  # samples
_TIMES = np.arange(LENGTH) / RATE


def noise(random: Generator, material: Material) -> Wave:
    pick = random.random()
    if pick < 0.16:
        return unit(babble(random, material))
    if pick < 0.24:
        return unit(recorded(random, material.music, 1))
    if pick < 0.46:
        return unit(recorded(random, material.effects, int(random.integers(1, 5))))
    return unit(SYNTHETIC[random.integers(len(SYNTHETIC))](random))


def coloured(random: Generator) -> Wave:
    gains = colour(random, LENGTH, random.uniform(-7, 1.5), random.uniform(0, 5))
    return filtered(white(random, LENGTH), gains)


def traffic(random: Generator) -> Wave:
    """Also surf and leaves: sounds that swell and fade, each in its own way."""
    total = np.zeros(LENGTH, np.float32)
    for _ in range(random.integers(1, 4)):
        swell = random.uniform(0.1, 0.8) * drift(random, LENGTH, log_uniform(random, 0.3, 10))
        total += unit(coloured(random)) * np.exp(swell)
    return total


def wind(random: Generator) -> Wave:
    rumble = filtered(white(random, LENGTH), band(LENGTH, 20, log_uniform(random, 60, 600)))
    gusts = drift(random, LENGTH, random.uniform(0.4, 3)) + 0.4 * drift(random, LENGTH, 15)
    return rumble * np.exp(random.uniform(0.3, 1) * gusts)


def rain(random: Generator) -> Wave:
    """Also fire, and the crackle of a disc."""
    falls = random.random(LENGTH) < log_uniform(random, 10, 3000) / RATE
    drops = falls * random.lognormal(0, 1, LENGTH)
    return unit(convolved(drops, _knock(random, 0.001, 0.01))) + 0.4 * unit(coloured(random))


def hum(random: Generator) -> Wave:
    """Mains, or the whine of a fan."""
    pitch = random.choice([50, 60, 100, 120, log_uniform(random, 70, 1500)])
    harmonics = np.arange(1, min(60, int(7500 / pitch)))
    spectrum = np.zeros(LENGTH // 2 + 1, complex)
    sizes = random.lognormal(0, 1, len(harmonics)) / harmonics ** random.uniform(0.3, 2)
    phases = np.exp(2j * np.pi * random.random(len(harmonics)))
    spectrum[np.round(harmonics * pitch * LENGTH / RATE).astype(int)] = sizes * phases
    return np.asarray(np.fft.irfft(spectrum))


def engine(random: Generator) -> Wave:
    """A generator or a motorbike: a bang for each turn, at a wandering speed."""
    wander = log_uniform(random, 0.003, 0.2) * drift(random, LENGTH, 0.7)
    turns = np.cumsum(log_uniform(random, 8, 250) * np.exp(wander)) / RATE
    bangs = np.diff(np.floor(turns), prepend=0) * random.normal(1, 0.2, LENGTH)
    roar: Wave = unit(coloured(random)) * (1 + np.cos(2 * np.pi * turns)) * random.uniform(0, 0.7)
    return unit(convolved(bangs, _knock(random, 0.003, 0.03))) + roar


def insects(random: Generator) -> Wave:
    """Crickets, cicadas and frogs: narrow bands that pulse."""
    total = np.zeros(LENGTH, np.float32)
    for _ in range(random.integers(1, 4)):
        pitch, width = log_uniform(random, 1200, 7000), random.uniform(1.01, 1.25)
        song = filtered(white(random, LENGTH), band(LENGTH, pitch / width, pitch * width) ** 6)
        for hertz in (log_uniform(random, 0.5, 6), log_uniform(random, 15, 120)):
            song = song * np.abs(np.sin(np.pi * hertz * _TIMES)) ** random.uniform(0, 4)
        total += unit(song)
    return total


def calls(random: Generator) -> Wave:
    """Birds, cocks, goats and horns: gliding tones that come and go."""
    total = np.zeros(LENGTH, np.float32)
    for _ in range(random.integers(1, 4)):
        pitch = log_uniform(random, 400, 5000)
        glide = random.uniform(0, 0.2) * drift(random, LENGTH, log_uniform(random, 2, 40))
        phase = 2 * np.pi * np.cumsum(pitch * np.exp(glide)) / RATE
        harmonics = range(1, min(6, int(6000 / pitch) + 1))
        tone = sum(random.random() / each * np.sin(each * phase) for each in harmonics)
        total += tone * np.maximum(drift(random, LENGTH, log_uniform(random, 1, 15)) - 0.3, 0)
    return total


def knocks(random: Generator) -> Wave:
    """Pounding, chopping, steps and a handled microphone."""
    gaps = log_uniform(random, 0.15, 1.2) * random.lognormal(0, random.uniform(0, 0.7), 100)
    times = (np.cumsum(gaps) * RATE).astype(int) % LENGTH
    blows = np.zeros(LENGTH, np.float32)
    blows[times[np.cumsum(gaps) < 2 * _TIMES[-1]]] = 1
    return convolved(blows * random.lognormal(0, 0.5, LENGTH), _knock(random, 0.005, 0.15))


def babble(random: Generator, material: Material) -> Wave:
    """Fewer voices than this are speakers, not noise."""
    total = np.zeros(LENGTH, np.float32)
    for _ in range(int(log_uniform(random, 4, 16))):
        total += talk(random, material, LENGTH) * random.uniform(0.6, 1)
    return total


def recorded(random: Generator, sounds: list[Wave], layers: int) -> Wave:
    total = np.zeros(LENGTH, np.float32)
    for _ in range(layers):
        sound = sounds[random.integers(len(sounds))]
        start = random.integers(max(1, len(sound) - 2 * LENGTH))
        sound = varied(sound[start : start + 2 * LENGTH], log_uniform(random, 0.6, 1.5))
        total += unit(np.roll(np.resize(sound, LENGTH), random.integers(LENGTH)))
    return total


def _knock(random: Generator, shortest: float, longest: float) -> Wave:
    length = 8192
    ring = filtered(white(random, length), colour(random, length, random.uniform(-6, 1), 7))
    return ring * np.exp(-_TIMES[:length] / log_uniform(random, shortest, longest))


SYNTHETIC: list[Callable[[Generator], Wave]] = [
    *[coloured] * 3,
    *[traffic] * 2,
    *[wind, rain, hum, engine, insects, calls, knocks],
]
