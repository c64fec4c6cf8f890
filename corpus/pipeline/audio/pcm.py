"""Uncompressed samples, read straight from their file.

Most archives hold 24-bit WAV, which numpy unpacks several times faster than libsndfile.
"""

from dataclasses import dataclass
from io import BufferedReader

import numpy as np

from corpus.pipeline.audio.samples import Samples, average, chosen, finite, reading
from corpus.pipeline.errors import BadFile

_STORED_AS = {  # bytes a sample, and the type that numpy reads there
    "pcm_u8": (1, "u1"),
    "pcm_s16le": (2, "<i2"),
    "pcm_s24le": (3, "<i4"),
    "pcm_s32le": (4, "<i4"),
    "pcm_f32le": (4, "<f4"),
    "pcm_f64le": (8, "<f8"),
}


@dataclass(frozen=True)
class PcmTrack:
    file: BufferedReader
    offset: int  # bytes before the first frame
    size: int  # bytes of frames
    rate: int
    channels: int
    codec: str

    @property
    def frames(self) -> int:
        return self.size // (self.channels * _STORED_AS[self.codec][0])

    def read(self, start: int, count: int, channel: int | None) -> Samples:
        width, kind = _STORED_AS[self.codec]
        frame_bytes = width * self.channels

        # A 24-bit sample is read as 32 bits with the byte before it, which is below its last bit.
        spare = np.dtype(kind).itemsize - width
        stored = np.empty(spare + count * frame_bytes, np.uint8)
        stored[:spare] = 0

        with reading():
            self.file.seek(self.offset + start * frame_bytes)
            if self.file.readinto(stored.data[spare:]) < count * frame_bytes:
                raise BadFile("The recording was cut short while it was being read.")

        frames = np.ndarray((count, self.channels), kind, stored, strides=(frame_bytes, width))
        rows = chosen(frames, channel)

        if self.codec == "pcm_u8":
            return average(rows, 2**7) - np.float32(1)
        if rows.dtype.kind == "f":
            return average(finite(rows))
        return average(rows, 2 ** (8 * rows.itemsize - 1))
