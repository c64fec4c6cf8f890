"""Uncompressed samples, read straight from their file.

Most archives hold 24-bit WAV, which numpy unpacks several times faster than libsndfile.
"""

from dataclasses import dataclass
from io import BufferedReader

import numpy as np

from corpus.pipeline.audio.samples import Samples, finite, mono, reading
from corpus.pipeline.errors import BadFile

SAMPLE_BYTES = {
    "pcm_u8": 1,
    "pcm_s16le": 2,
    "pcm_s24le": 3,
    "pcm_s32le": 4,
    "pcm_f32le": 4,
    "pcm_f64le": 8,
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
        return self.size // (self.channels * SAMPLE_BYTES[self.codec])

    def read(self, start: int, count: int, channel: int | None) -> Samples:
        width = SAMPLE_BYTES[self.codec]
        frame_bytes = width * self.channels
        stored = np.empty(count * frame_bytes + 1, np.uint8)  # a spare byte, for 24-bit samples

        with reading():
            self.file.seek(self.offset + start * frame_bytes)
            if self.file.readinto(stored.data[:-1]) < count * frame_bytes:
                raise BadFile("The recording was cut short while it was being read.")

        shape = (count, self.channels)
        if self.codec == "pcm_s24le":
            # Each sample is taken with the byte after it, which the shift then pushes out.
            words = np.ndarray(shape, "<i4", stored, strides=(frame_bytes, width)).copy()
            words <<= 8
            return mono(words, channel, 2**31)
        if self.codec == "pcm_u8":
            return mono(np.ndarray(shape, np.uint8, stored).astype(np.int16) - 128, channel, 2**7)
        if self.codec.startswith("pcm_f"):
            return mono(finite(np.ndarray(shape, f"<f{width}", stored)), channel)
        return mono(np.ndarray(shape, f"<i{width}", stored), channel, 2 ** (8 * width - 1))
