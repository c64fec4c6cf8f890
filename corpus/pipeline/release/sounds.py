"""The audio files of a format, made from released clips and from nothing else."""

import io
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import soundfile
from numpy.typing import NDArray

from corpus.pipeline.audio.samples import to_samples
from corpus.pipeline.digests import digest
from corpus.pipeline.release.index import Entry
from corpus.pipeline.release.paths import audio_path


def offsets_of(pack: Sequence[Entry]) -> list[int]:
    """Each clip lies at its time. None covers another, so each can be taken out again whole."""
    offsets = [0]
    for earlier, entry in pairwise(pack):
        wanted = to_samples(entry.span.start - pack[0].span.start, entry.rate)
        offsets.append(max(wanted, offsets[-1] + earlier.samples))
    return offsets


def path_of(pack: Sequence[Entry], suffix: str) -> str:
    """A pack is named by all that is in it, so one that loses a clip is another file."""
    first = pack[0]
    if len(pack) == 1:
        return audio_path(first.recording, first.id, suffix)

    content = digest([(entry.id, entry.flac_sha256) for entry in pack])[:16]
    name = f"{first.recording}_{first.span.start:09d}_{pack[-1].span.end:09d}_{content}"
    return audio_path(first.recording, name, suffix)


def rendered(pack: Sequence[Entry], flacs: Sequence[bytes], suffix: str) -> bytes:
    """What lies between two clips was not released, so it is silence."""
    if len(pack) == 1 and suffix == "flac":
        return flacs[0]

    offsets = offsets_of(pack)
    samples = np.zeros(offsets[-1] + pack[-1].samples, np.int16)
    for entry, offset, flac in zip(pack, offsets, flacs, strict=True):
        samples[offset : offset + entry.samples] = decoded(flac)
    return encoded(samples, pack[0].rate, suffix)


def decoded(audio: bytes, start: int = 0, count: int = -1) -> NDArray[np.int16]:
    samples: NDArray[np.int16] = soundfile.read(io.BytesIO(audio), count, start, dtype="int16")[0]
    return samples


def encoded(samples: NDArray[np.int16], rate: int, suffix: str) -> bytes:
    audio = io.BytesIO()
    soundfile.write(audio, samples, rate, "PCM_16", format=suffix.upper())
    return audio.getvalue()
