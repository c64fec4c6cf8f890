"""Learn what a recording is, and that it is whole, without decoding all of it."""

from functools import partial
from pathlib import Path

import numpy as np

from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.audio.mixing import mix_channel
from corpus.pipeline.audio.samples import Samples, Track, reading, to_ms
from corpus.pipeline.audio.tracks import open_file, open_track
from corpus.pipeline.audio.truncation import refuse_if_truncated
from corpus.pipeline.errors import BadFile

_LOWEST_RATE, _HIGHEST_RATE = 1_000, 768_000
_MOST_CHANNELS = 64
_MOST_HOURS = 240


def probe(path: Path) -> AudioInfo:
    with open_file(path) as file, reading():
        if not file.read(1):
            raise BadFile("The file is empty.")
        refuse_if_truncated(file)

    with open_track(path) as track:
        return _probe_track(track) if track else _probe_container(path)


def _probe_track(track: Track) -> AudioInfo:
    seconds = track.frames / max(1, track.rate)
    _check_limits(seconds, track.rate, track.channels)
    track.read(track.frames - 1, 1, None)  # a FLAC file shows only here that it was cut short

    return AudioInfo(
        duration_ms=to_ms(track.frames, track.rate),
        sample_rate=track.rate,
        channels=track.channels,
        codec=track.codec,
        is_lossless=True,
        is_video=False,
        mix_channel=mix_channel(partial(_window, track), seconds, track.channels),
    )


def _window(track: Track, start: float, length: float) -> Samples:
    first = int(start * track.rate)
    count = min(int(length * track.rate), track.frames - first)
    return np.stack([track.read(first, count, channel) for channel in range(track.channels)])


def _probe_container(path: Path) -> AudioInfo:
    # Imported here, since FFmpeg is slow to load and most recordings never need it.
    from corpus.pipeline.audio.containers import open_container
    from corpus.pipeline.audio.duration import duration_of

    with open_container(path) as container:
        first = next(container.decode(), None)
        if first is None:
            raise BadFile("The recording holds no sound that can be decoded.")

        rate, channels = container.audio.rate, container.audio.channels
        seconds = duration_of(container, first)
        _check_limits(seconds, rate, channels)

        return AudioInfo(
            duration_ms=round(1000 * seconds),
            sample_rate=rate,
            channels=channels,
            codec=container.codec,
            is_lossless=container.is_lossless,
            is_video=container.video is not None,
            mix_channel=mix_channel(container.window, seconds, channels),
        )


def _check_limits(seconds: float, rate: int, channels: int) -> None:
    if not _LOWEST_RATE <= rate <= _HIGHEST_RATE:
        raise BadFile(
            f"The sample rate of {rate:,} Hz is outside {_LOWEST_RATE:,} to {_HIGHEST_RATE:,} Hz."
        )
    if channels > _MOST_CHANNELS:
        raise BadFile(f"The recording has {channels} channels; the limit is {_MOST_CHANNELS}.")
    if seconds < 0.001:
        raise BadFile("The recording is empty: it has a header but no sound.")
    if seconds > _MOST_HOURS * 3600:
        raise BadFile(f"The recording claims to be longer than the limit of {_MOST_HOURS} hours.")
