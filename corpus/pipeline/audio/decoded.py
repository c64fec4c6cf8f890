"""A decoded copy of a recording whose own format cannot be sought to the sample."""

import itertools
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from filelock import FileLock

from corpus.pipeline.audio.containers import Container, as_floats, open_container
from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.audio.pcm import PcmTrack
from corpus.pipeline.audio.samples import Samples, to_ms, to_samples
from corpus.pipeline.audio.silencing import silence
from corpus.pipeline.audio.tracks import open_file
from corpus.pipeline.errors import BadFile, writing
from corpus.pipeline.spans import Span

_JITTER_MS = 100  # timestamps wander by less than this without any sound being lost


@contextmanager
def open_decoded(
    path: Path, info: AudioInfo, cache: Path, silenced: Sequence[Span]
) -> Iterator[PcmTrack]:
    """The first process to ask makes the copy, and any other waits for it."""
    copy = cache.with_name(f"{cache.name}.pcm")
    if not copy.exists():
        with writing(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(cache.with_name(f"{cache.name}.lock")):
                if not copy.exists():
                    _write_copy(path, info, copy, silenced)

    with open_file(copy) as file:
        codec = "pcm_f32le" if info.is_lossless else "pcm_s16le"
        size = file.seek(0, os.SEEK_END)
        yield PcmTrack(file, 0, size, info.sample_rate, info.channels, codec)


def _write_copy(path: Path, info: AudioInfo, copy: Path, silenced: Sequence[Span]) -> None:
    partial = copy.with_suffix(".partial")
    try:
        with open_container(path) as container, partial.open("wb") as file:
            frames = 0
            for block in _timeline(container, info):
                file.write(_stored(silence(block, frames, info.sample_rate, silenced), info))
                frames += len(block)

            # A film may go on after its sound has stopped.
            if not info.is_video and to_ms(frames, info.sample_rate) < info.duration_ms - 1000:
                raise BadFile("The recording is damaged: its sound stops before its end.")

            file.flush()
            os.fsync(file.fileno())
        partial.replace(copy)
    finally:
        partial.unlink(missing_ok=True)


def _stored(block: Samples, info: AudioInfo) -> bytes:
    if info.is_lossless:
        return block.astype("<f4").tobytes()
    return np.rint(block * 2**15).clip(-(2**15), 2**15 - 1).astype("<i2").tobytes()


def _timeline(container: Container, info: AudioInfo) -> Iterator[Samples]:
    """The sound, with silence wherever a player would wait for it."""
    runs = itertools.groupby(_with_waits(container, info), key=lambda pair: pair[0])
    layout = container.audio.layout
    filled = 0
    for waited_ms, run in runs:
        for start in range(filled, waited_ms, 1000):
            count = to_samples(min(1000, waited_ms - start), info.sample_rate)
            yield np.zeros((count, info.channels), np.float32)

        filled = waited_ms
        yield from as_floats((frame for _, frame in run), info.sample_rate, layout)


def _with_waits(container: Container, info: AudioInfo) -> Iterator[tuple[int, av.AudioFrame]]:
    """Each frame after the milliseconds of silence that belong before it, since the start."""
    origin: float | None = None
    played_ms, waited_ms = 0.0, 0

    for frame in container.decode():
        is_first = origin is None
        if origin is None:
            origin = container.origin(frame)

        due_ms = 1000 * ((frame.time or 0) - origin)
        late_ms = due_ms - played_ms - waited_ms
        if (is_first or late_ms > _JITTER_MS) and due_ms < info.duration_ms:
            waited_ms += round(late_ms)

        played_ms += 1000 * frame.samples / frame.rate
        yield waited_ms, frame
