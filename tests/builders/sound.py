"""Sounds, and files that hold them in the ways that recorders and cameras do."""

import struct
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache

import av
import numpy as np
import soundfile
import soxr

from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.source import open_audio

RATE = 48_000
_VOWELS = [(730, 1090, 2440), (300, 2200, 2900), (500, 850, 2400), (530, 1840, 2480)]  # Hz


def tone(seconds, hertz=440, amplitude=0.1, rate=RATE):
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def noise(seconds, seed=0, rate=RATE):
    """Never the same twice, so a stretch shows where it came from. Low enough for any codec."""
    samples = np.random.default_rng(seed).normal(0, 0.1, round(seconds * 4000))
    return soxr.resample(samples, 4000, rate)


def speech(seconds, seed=0, rate=RATE):
    """Synthetic syllables, which the voice activity model takes for speech."""
    return _syllables(seconds, seed, rate).copy()


@lru_cache(maxsize=32)
def _syllables(seconds, seed, rate):
    random = np.random.default_rng(seed)
    time = np.arange(round(seconds * 8000)) / 8000
    syllable = time / 0.22
    pitch = 125 + 25 * np.sin(2 * np.pi * 1.3 * time + random.uniform(0, 6))
    phase = 2 * np.pi * np.cumsum(pitch) / 8000

    vowels = random.choice(_VOWELS, int(syllable[-1]) + 2)
    formants = [np.interp(syllable, np.arange(len(vowels)), track) for track in vowels.T]
    samples = np.zeros(len(time))
    for harmonic in range(1, 26):
        resonance = sum(1 / (1 + ((harmonic * pitch - hertz) / 90) ** 2) for hertz in formants)
        samples += (resonance + 0.1) / harmonic * np.sin(harmonic * phase)

    samples *= 0.05 + np.sin(np.pi * syllable) ** 2
    return soxr.resample(0.4 * samples / np.abs(samples).max(), 8000, rate)


def write_sound(path, samples, rate=RATE, subtype="PCM_16", **options):
    """WAV, FLAC or AIFF. Several channels are columns."""
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, subtype, **options)
    return path


def write_media(path, samples, codec, rate=RATE, film=None, delay=0.0, gap=None, **options):
    """Any format of FFmpeg's. `film` is a video codec, and the sound starts `delay` seconds in.

    `gap` is a start and an end, in seconds, between which the file has no packets of sound.
    """
    rows = np.atleast_2d(samples.T).astype(np.float32)
    layout = "mono" if len(rows) == 1 else "stereo"

    with av.open(str(path), "w", options=options) as media:
        audio = media.add_stream(codec, rate, layout=layout)
        audio.bit_rate = 128_000
        packets = _film(media, film, delay + rows.shape[1] / rate) if film else []

        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(rows), "fltp", layout)
        frame.rate, frame.time_base, frame.pts = rate, Fraction(1, rate), round(delay * rate)
        for packet in [*audio.encode(frame), *audio.encode(None)]:
            if not (gap and packet.size and gap[0] <= packet.pts * packet.time_base < gap[1]):
                packets.append(packet)

        media.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))
    return path


def _film(media, codec, seconds):
    video = media.add_stream(codec, 25, width=32, height=32)
    packets = []
    for index in range(round(seconds * 25)):
        picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8), "rgb24")
        picture.pts = index
        packets += video.encode(picture)
    return [*packets, *video.encode(None)]


def write_silent_film(path):
    with av.open(str(path), "w") as media:
        media.mux(_film(media, "mpeg4", 1))
    return path


def chunk(name, contents, size=None):
    header = struct.pack("<4sI", name, len(contents) if size is None else size)
    return header + contents + b"\0" * (len(contents) % 2)


def wav_bytes(samples, rate=RATE, before=b"", after=b"", data_size=None):
    """A mono 16-bit WAV, with other chunks round its sound or a wrong size in its header."""
    layout = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, rate, 2 * rate, 2, 16))
    data = chunk(b"data", np.rint(samples * 2**15).astype("<i2").tobytes(), data_size)
    return chunk(b"RIFF", b"WAVE" + before + layout + data + after, data_size)


@contextmanager
def opened(path):
    with open_audio(path, probe(path), path.parent / "cache" / path.name) as source:
        yield source
