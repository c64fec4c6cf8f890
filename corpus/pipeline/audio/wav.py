"""Where a WAV, BWF or RF64 file keeps its samples."""

import os
import struct
from collections.abc import Iterator
from io import BufferedReader

from corpus.pipeline.audio.pcm import PcmTrack
from corpus.pipeline.audio.truncation import cut_short
from corpus.pipeline.errors import BadFile

_EXTENSIBLE = 0xFFFE
_CODECS = {  # by format tag and bytes a sample
    (1, 1): "pcm_u8",
    (1, 2): "pcm_s16le",
    (1, 3): "pcm_s24le",
    (1, 4): "pcm_s32le",
    (3, 4): "pcm_f32le",
    (3, 8): "pcm_f64le",
}
# What programs write for a size that they do not know yet. SoX rounds its own down to a frame.
_UNKNOWN_SIZES = {0, 0xFFFFFFFF, 0x80000000, 0x7FFFFFFF, 0x7FFF0000, *range(0x7FFFEFC0, 0x7FFFF001)}
_MOST_CHUNKS = 1000


def wav_track(file: BufferedReader) -> PcmTrack | None:
    """The samples of an uncompressed WAV file, or None for any other file."""
    start = file.seek(_tag_bytes(file))
    head = file.read(12)
    if head[:4] not in (b"RIFF", b"RF64", b"BW64") or head[8:] != b"WAVE":
        return None

    chunks: dict[bytes, tuple[int, int]] = {}
    for name, offset, size in _chunks(file, start + 12):
        chunks.setdefault(name, (offset, size))
        if b"fmt " in chunks and b"data" in chunks:
            break
    else:
        raise BadFile("The recording is cut short or damaged: its WAV header is incomplete.")

    offset, size = chunks[b"data"]
    if b"ds64" in chunks:
        size = int.from_bytes(_contents(file, *chunks[b"ds64"])[8:16], "little")
    size = _true_size(file, offset, size)

    layout = _contents(file, *chunks[b"fmt "])
    tag, channels, rate, _, frame_bytes, bits = struct.unpack_from("<HHIIHH", layout)
    if tag == _EXTENSIBLE:
        tag = int.from_bytes(layout[24:26], "little")

    width = (bits + 7) // 8
    codec = _CODECS.get((tag, width))
    if codec is None or not channels or frame_bytes != channels * width:
        return None
    return PcmTrack(file, offset, size, rate, channels, codec)


def _tag_bytes(file: BufferedReader) -> int:
    """The length of an ID3 tag, which some tag editors put in front of a WAV file as well."""
    file.seek(0)
    header = file.read(10)
    if not header.startswith(b"ID3"):
        return 0
    return 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(header[6:])))


def _chunks(file: BufferedReader, position: int) -> Iterator[tuple[bytes, int, int]]:
    """The name, offset and stated size of each chunk from `position` on."""
    for _ in range(_MOST_CHUNKS):
        file.seek(position)
        header = file.read(8)
        if len(header) < 8:
            return

        name, size = struct.unpack("<4sI", header)
        yield name, position + 8, size

        # A byte pads a chunk of odd size, but some writers go straight on to the next name.
        position = file.seek(position + 8 + size)
        if size % 2 and not file.read(1).isalpha():
            position += 1


def _contents(file: BufferedReader, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(min(size, 40)).ljust(40, b"\0")


def _true_size(file: BufferedReader, offset: int, stated: int) -> int:
    """The bytes of sound, also where the recorder could not put their number in the header."""
    end = file.seek(0, os.SEEK_END)
    present = end - offset

    if stated in _UNKNOWN_SIZES and not _only_chunks_follow(file, offset + stated, end):
        return present
    if stated > present:
        raise cut_short(present, stated)

    # Past 4 GiB, the size of a plain WAV wraps round.
    return stated + (present - stated) // 2**32 * 2**32


def _only_chunks_follow(file: BufferedReader, position: int, end: int) -> bool:
    return any(
        name.strip().isalnum() and offset + size in (end, end - 1)
        for name, offset, size in _chunks(file, position)
    )
