"""The clip that a release holds and a reviewer hears."""

import io
import math

import numpy as np
import soundfile
from numpy.typing import NDArray

from corpus.pipeline.audio.samples import Samples, decibels, peak
from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.audio.source import Source
from corpus.pipeline.spans import Span

_FULL_SCALE = 2**15


def encode_clip(source: Source, span: Span, channel: int | None, settings: AudioSettings) -> bytes:
    """Mono 16-bit FLAC at the corpus's sample rate and loudness."""
    samples = levelled(source.read(span, settings.sample_rate, channel), settings)

    flac = io.BytesIO()
    soundfile.write(flac, samples, settings.sample_rate, "PCM_16", format="FLAC")
    return flac.getvalue()


def levelled(samples: Samples, settings: AudioSettings) -> NDArray[np.int16]:
    """A limited gain toward the target RMS, less whatever keeps the peak under its ceiling."""
    power = float(np.square(samples).sum()) / max(1, len(samples))
    if not power:
        return np.zeros(len(samples), np.int16)

    wanted_db = settings.target_rms_dbfs - 10 * math.log10(power)
    gain = decibels(min(max(wanted_db, -settings.max_gain_db), settings.max_gain_db))

    # A whole number, so that rounding cannot lift a sample over it.
    ceiling = math.floor(decibels(settings.peak_dbfs) * (_FULL_SCALE - 1))
    scaled: Samples = samples * np.float32(min(gain * _FULL_SCALE, ceiling / peak(samples)))
    np.rint(scaled, out=scaled)
    return scaled.astype(np.int16)
