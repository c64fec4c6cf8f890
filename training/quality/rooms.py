"""Impulse responses: a direct sound, the images of a box-shaped room, and a statistical tail."""

import numpy as np
from numpy.random import Generator

from corpus.pipeline.quality.features import RATE
from training.quality.signals import Wave, colour, filtered, frequencies, log_uniform, white

_LENGTH = 24_576  # samples
_TIMES = np.arange(_LENGTH) / RATE
_SOUND_SPEED = 343.0  # m/s
_OCTAVES = np.log2([125, 500, 2000, 8000])  # at which the time of decay is drawn


def clarity(response: Wave) -> float:
    """C50 in dB, of a response that starts with its direct sound."""
    energy = np.square(response, dtype=np.float64)
    early = RATE // 20
    return float(10 * np.log10(energy[:early].sum() / (energy[early:].sum() + 1e-12)))


def room(random: Generator) -> Wave:
    """Anything from a lapel microphone out of doors to the back of a church."""
    decay = log_uniform(random, 0.1, 4)  # seconds to fall by 60 dB
    volume = max(12, 250 * decay**1.5 * log_uniform(random, 0.15, 10))
    size = volume ** (1 / 3) * random.uniform([1, 0.8, 0.45], [1.8, 1.3, 0.8])
    distance = log_uniform(random, 0.08, size[0]) if random.random() < 0.6 else size[0] / 2

    # Early sound is made of separate reflections, which merge into noise by the mixing time.
    mixing = random.uniform(0.002, 0.15)
    merged = np.minimum(_TIMES / mixing, 1) ** 2
    density = 4 * np.pi * _SOUND_SPEED / (size.prod() * RATE)  # of energy, for each sample
    tail = white(random, _LENGTH) * np.sqrt(density * merged)
    echoes = _images(random, size, distance) * np.sqrt(1 - merged) + tail

    response = _decayed(random, echoes, decay)
    response[0] += log_uniform(random, 0.6, 3) / distance  # mouths and microphones face one way
    return (response / np.linalg.norm(response)).astype(np.float32)


def _images(random: Generator, size: Wave, distance: float) -> Wave:
    microphone = random.uniform(0.1, 0.9, 3) * size
    heading = random.normal(0, [1, 1, 0.3])
    mouth = np.clip(microphone + distance * heading / np.linalg.norm(heading), 0, size)

    steps = np.arange(-5, 6)
    x, y, z = (
        np.concatenate([2 * steps * side + at, 2 * steps * side - at]) - heard
        for side, at, heard in zip(size, mouth, microphone, strict=True)
    )
    paths = np.sqrt(x[:, None, None] ** 2 + y[:, None] ** 2 + z**2).ravel()
    delays = ((paths - paths.min()) / _SOUND_SPEED * RATE).astype(int)

    gains = random.normal(0.3, 0.95, len(paths)) / np.maximum(paths, distance) * (delays > 0)
    return np.bincount(delays, gains, _LENGTH)[:_LENGTH].astype(np.float32)


def _decayed(random: Generator, echoes: Wave, decay: float) -> Wave:
    """High notes mostly die first. Some rooms open onto another, which rings on faintly."""
    slope = random.uniform(-0.1, 0.35)
    decays = decay * np.exp(random.normal(0, 0.15, 4) - slope * np.array([-1, -0.6, 0, 1]))
    coupling = log_uniform(random, 0.01, 0.2) if random.random() < 0.25 else 0
    slower = random.uniform(1.5, 4)

    octaves = np.log2(frequencies(_LENGTH))
    walls = colour(random, _LENGTH, random.uniform(-1.2, 0.4), 1.5)
    response = np.zeros(_LENGTH, np.float32)
    for share, seconds in zip(np.eye(4), decays, strict=True):
        fall = -3 * np.log(10) * _TIMES / seconds
        envelope = np.exp(fall) + coupling * np.exp(fall / slower)
        response += filtered(echoes, walls * np.interp(octaves, _OCTAVES, share)) * envelope
    return response
