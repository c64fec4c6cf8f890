"""What WeSpeaker's networks hear: Kaldi's filterbank, less its mean over time."""

import functools

import numpy as np

from corpus.pipeline.audio.samples import Samples

BANDS = 80

_RATE = 16_000
_LENGTH, _STEP, _FFT = 400, 160, 512  # samples
_LOWEST_HERTZ = 20
_PRE_EMPHASIS = np.float32(0.97)
_FULL_SCALE = np.float32(1 << 15)
_WINDOW = np.hamming(_LENGTH).astype(np.float32)


def filterbank(samples: Samples) -> Samples:
    logs = log_energies(samples)
    features: Samples = logs - logs.mean(axis=0)
    return features


def log_energies(samples: Samples) -> Samples:
    """Eighty log energies for every 10 ms of sound at 16 kHz."""
    frames = np.lib.stride_tricks.sliding_window_view(samples * _FULL_SCALE, _LENGTH)[::_STEP]
    frames = frames - frames.mean(axis=1, keepdims=True)
    frames -= _PRE_EMPHASIS * np.concatenate([frames[:, :1], frames[:, :-1]], axis=1)

    power = np.abs(np.fft.rfft(frames * _WINDOW, _FFT)) ** 2
    # Unlike `@`, einsum starts no threads to compete with the networks'.
    energies = np.einsum("tf,bf->tb", power, _bands())

    logs: Samples = np.log(np.maximum(energies, np.finfo(np.float32).eps))
    return logs


@functools.cache
def _bands() -> Samples:
    """Triangles that are evenly spaced on the mel scale."""
    mels = np.log1p(np.fft.rfftfreq(_FFT, 1 / _RATE) / 700)
    centres, width = np.linspace(np.log1p(_LOWEST_HERTZ / 700), mels[-1], BANDS + 2, retstep=True)
    bands: Samples = np.maximum(1 - np.abs(mels - centres[1:-1, np.newaxis]) / width, 0)
    return bands.astype(np.float32)
