"""Clips whose noise and room are known, as the network meets them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from corpus.pipeline.quality.estimate import AFTER_MS, BEFORE_MS
from corpus.pipeline.quality.features import (
    RATE,
    Excerpt,
    Grid,
    clip_frames,
    features,
    grouped,
    spectrogram,
)
from training.quality import noises, recorders, rooms
from training.quality.material import Material, talk
from training.quality.signals import Wave, colour, filtered, log_uniform, transform, unit

LENGTHS = (32_768, 49_152, 65_536, 94_208)  # of excerpts, in samples; quick sizes for the FFT
_LEAD = 16_384  # simulated before an excerpt, so that the room is already ringing
_BEFORE, _AFTER = BEFORE_MS * RATE // 1000, AFTER_MS * RATE // 1000


@dataclass(frozen=True)
class World:
    material: Material
    rooms: list[Wave]
    noises: list[Wave]


class Example(NamedTuple):
    features: Grid
    ratios: Grid  # bels of speech over noise, for each pair of frames and group of bands
    snr: float
    c50: float


def make_world(random: Generator, material: Material, size: int) -> World:
    responses = [rooms.room(random) for _ in range(size)]
    return World(material, responses, [noises.noise(random, material) for _ in range(size)])


def example(random: Generator, world: World, length: int) -> Example:
    start, end = _clip(random, length)
    total = _LEAD + length
    response = world.rooms[random.integers(len(world.rooms))]
    room, microphone = transform(response, total), recorders.microphone(random, total)

    voice = colour(random, total, random.normal(-0.5, 1.2), 2.5)
    dry = _speech(random, world.material, total, _LEAD + start, _LEAD + end)
    speech = filtered(dry, room * microphone * voice)[_LEAD:]

    place = colour(random, total, random.normal(0, 1), 2) * (room if random.random() < 0.5 else 1)
    noise = filtered(_noise(random, world, total), place * microphone)[_LEAD:]

    wanted = random.uniform(-14, 42)
    noise *= speech[start:end].std() / (noise[start:end].std() + 1e-9) * 10 ** (-wanted / 20)
    gain = recorders.riding_gain(random, speech + noise) * _edits(random, length, start, end)
    speech, noise = speech * gain, noise * gain

    excerpt = Excerpt(recorders.stored(random, speech + noise).astype(np.float32), start, end)
    ratios, snr = _truth(speech, noise, clip_frames(excerpt))
    return Example(features(excerpt), ratios, snr, rooms.clarity(response))


def _clip(random: Generator, length: int) -> tuple[int, int]:
    """Where the clip lies. Short clips get more context, and a recording's edges give none."""
    spare = int(random.uniform(0, 0.45) * RATE) if length == LENGTHS[0] else 0
    start = _BEFORE + spare if random.random() < 0.92 else 0
    return start, length - _AFTER - spare if random.random() < 0.92 else length


def _speech(random: Generator, material: Material, total: int, start: int, end: int) -> Wave:
    """A clip starts and ends either at a pause or in running speech."""
    slack = min(0.4 * RATE, (end - start) / 4)
    first = start + int(random.uniform(0, slack)) if random.random() < 0.6 else 0
    last = end - int(random.uniform(0, slack)) if random.random() < 0.7 else total

    dry = np.zeros(total, np.float32)
    dry[first:last] = talk(random, material, last - first)
    dry[first : first + 320] *= np.linspace(0, 1, 320)

    if first and random.random() < 0.25:  # someone else has just spoken
        dry[:start] += talk(random, material, start) * log_uniform(random, 0.3, 2)
    return dry


def _noise(random: Generator, world: World, total: int) -> Wave:
    mix = np.zeros(total, np.float32)
    for _ in range(random.choice([1, 1, 2, 2, 3])):
        noise = world.noises[random.integers(len(world.noises))]
        start = random.integers(len(noise) - total)
        mix += noise[start : start + total] * log_uniform(random, 0.1, 1)

    hiss = (random.random(total, np.float32) - 0.5) * log_uniform(random, 0.003, 0.3)
    return unit(unit(mix) + hiss)


def _edits(random: Generator, length: int, start: int, end: int) -> Wave:
    """Utterances that were cut out and joined have silence around them, which tells nothing."""
    gain = np.ones(length, np.float32)
    if random.random() < 0.12:
        gain[:start] = gain[end:] = random.choice([0, log_uniform(random, 0.001, 0.1)])
    return gain


def _truth(speech: Wave, noise: Wave, inside: slice) -> tuple[Grid, float]:
    powers = np.stack([grouped(spectrogram(each.astype(np.float32))) for each in (speech, noise)])
    powers += powers.mean() * 1e-10

    pairs = powers[:, ::2] + powers[:, 1::2]
    totals = powers[:, inside].sum(axis=(1, 2))
    return np.log10(pairs[0] / pairs[1]), float(10 * np.log10(totals[0] / totals[1]))
