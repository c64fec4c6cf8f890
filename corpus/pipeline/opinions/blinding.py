"""Making every system's clips alike in all but the speech."""

import io
import struct
import wave
from typing import NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from corpus.pipeline.audio.clips import levelled
from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.audio.settings import AudioSettings

RATE = 16_000  # a wider band would tell apart the systems that have one
SPEECH_DBFS = -26.0

_FRAME = RATE // 50
_KEPT = RATE // 10  # samples either side of the speech, over which the sound fades in and out
_SILENCE = RATE // 4  # wireless headphones swallow the start of a sound
_SPEECH_SHARE = 10**-1.6  # of the typical power, above which a frame counts towards its level
_SOUND_SHARE = 10**-3.5  # and below which it is cut from the clip's ends


class Played(NamedTuple):
    wav: bytes
    ms: int


def blinded(audio: bytes, longest_ms: int) -> Played:
    """Mono WAV of one rate, level and lead-in, with no tags.

    All clips that are given one `longest_ms`, and are no longer than it, get the same size.
    """
    channels, rate = soundfile.read(io.BytesIO(audio), dtype="float32", always_2d=True)
    samples = soxr.resample(channels.mean(axis=1), rate, RATE)
    pcm = np.pad(_speech_in(samples), _SILENCE)

    room = (longest_ms + 1) * RATE // 1000 + _FRAME + 2 * (_KEPT + _SILENCE)
    wav = _wav(pcm.astype("<i2").tobytes(), filler=2 * max(room - len(pcm), 0))
    return Played(wav, len(pcm) * 1000 // RATE)


def _speech_in(samples: Samples) -> NDArray[np.int16]:
    """Its level is that of the speech alone, so a system that pauses more is no louder."""
    if not samples.any():
        return np.zeros(len(samples), np.int16)

    padded = np.pad(samples, (_KEPT, _KEPT + -len(samples) % _FRAME))
    powers = np.square(padded, dtype=np.float64).reshape(-1, _FRAME).mean(axis=1)
    typical = np.average(powers, weights=np.sqrt(powers))  # which pauses hardly lower

    first, last = np.flatnonzero(powers > typical * _SOUND_SHARE)[[0, -1]]
    kept = padded[first * _FRAME - _KEPT : (last + 1) * _FRAME + _KEPT]
    fade = np.linspace(0, 1, _KEPT, dtype=np.float32)
    kept[:_KEPT] *= fade
    kept[-_KEPT:] *= fade[::-1]

    of_speech = powers[powers > typical * _SPEECH_SHARE].mean()
    target = SPEECH_DBFS + 10 * np.log10(np.square(kept).mean() / of_speech)
    return levelled(kept, AudioSettings(target_rms_dbfs=float(target), max_gain_db=90))


def _wav(pcm: bytes, filler: int) -> bytes:
    """Players pass over a JUNK chunk."""
    plain = io.BytesIO()
    with wave.open(plain, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(pcm)

    body = plain.getvalue()[8:] + b"JUNK" + struct.pack("<I", filler) + bytes(filler)
    return b"RIFF" + struct.pack("<I", len(body)) + body
