"""Writing a recording again without loss, with all its channels and none of its tags."""

from pathlib import Path

import numpy as np
import soundfile

from corpus.pipeline.audio.samples import to_samples
from corpus.pipeline.audio.source import Source

_BLOCK_FRAMES = 1 << 15
_WAV_SUFFIXES = (".wav", ".wave", ".bwf", ".rf64")
_MOST_WAV_BYTES = 2**32 - 2**16
_MOST_FLAC_CHANNELS = 8
_HIGHEST_FLAC_RATE = 655_350


def write_lossless(source: Source, target: Path, suffix: str) -> None:
    """As FLAC, unless `suffix` says WAV or FLAC cannot hold it. It is as long as a player finds."""
    track, info = source.track, source.info
    is_whole = track.codec == info.codec
    frames = track.frames if is_whole else to_samples(info.duration_ms, track.rate)

    bits = 16 if track.codec[4:7] in ("s16", "u8") else 24
    is_float = track.codec[4:7] not in ("s16", "u8", "s24") and track.codec != "flac"
    fits_flac = track.channels <= _MOST_FLAC_CHANNELS and track.rate <= _HIGHEST_FLAC_RATE
    if fits_flac and not is_float and suffix.lower() not in _WAV_SUFFIXES:
        container = "FLAC"
    else:
        container = "WAV" if 4 * frames * track.channels < _MOST_WAV_BYTES else "RF64"

    subtype = "FLOAT" if is_float else f"PCM_{bits}"
    with soundfile.SoundFile(
        target, "w", track.rate, track.channels, subtype, format=container
    ) as file:
        for start in range(0, frames, _BLOCK_FRAMES):
            block = np.zeros((min(_BLOCK_FRAMES, frames - start), track.channels), np.float32)
            if (count := min(len(block), track.frames - start)) > 0:
                for channel in range(track.channels):
                    block[:count, channel] = track.read(start, count, channel)

            # Whole numbers leave libsndfile nothing to round.
            whole = np.clip(block.astype(np.float64) * 2**31, -(2**31), 2**31 - 1)
            file.write(block if is_float else whole.astype(np.int32))
