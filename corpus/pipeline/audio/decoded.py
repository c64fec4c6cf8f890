"""A decoded copy of a recording whose own format cannot be sought to the sample."""

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock

from corpus.pipeline.audio.containers import Container, as_floats, open_container
from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.audio.pcm import PcmTrack
from corpus.pipeline.audio.samples import Samples, to_samples
from corpus.pipeline.audio.tracks import open_file
from corpus.pipeline.errors import BadFile, writing


@contextmanager
def open_decoded(path: Path, info: AudioInfo, cache: Path) -> Iterator[PcmTrack]:
    """The first process to ask makes the copy, and any other waits for it."""
    copy = cache.with_name(f"{cache.name}.pcm")
    if not copy.exists():
        with writing(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(cache.with_name(f"{cache.name}.lock")):
                if not copy.exists():
                    _write_copy(path, info, copy)

    with open_file(copy) as file:
        codec = "pcm_f32le" if info.is_lossless else "pcm_s16le"
        size = file.seek(0, os.SEEK_END)
        yield PcmTrack(file, 0, size, info.sample_rate, info.channels, codec)


def _write_copy(path: Path, info: AudioInfo, copy: Path) -> None:
    partial = copy.with_suffix(".partial")
    try:
        with open_container(path) as container, partial.open("wb") as file:
            for block in _timeline(container, info):
                file.write(block.astype("<f4") if info.is_lossless else _sixteen_bit(block))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(copy)
    finally:
        partial.unlink(missing_ok=True)


def _sixteen_bit(block: Samples) -> bytes:
    return np.rint(block * 2**15).clip(-(2**15), 2**15 - 1).astype("<i2").tobytes()


def _timeline(container: Container, info: AudioInfo) -> Iterator[Samples]:
    frames = container.decode()
    first = next(frames, None)
    if first is None:
        raise BadFile("The recording holds no sound.")

    delay = round(1000 * ((first.time or 0) - container.origin(first)))
    yield np.zeros((to_samples(delay, info.sample_rate), info.channels), np.float32)
    yield from as_floats(itertools.chain([first], frames), info.sample_rate, container.audio.layout)
