"""Tell from a container's own bookkeeping that the end of a file is missing."""

import os
import struct
from collections.abc import Callable
from io import BufferedReader
from uuid import UUID

from corpus.pipeline.errors import BadFile

_ASF_HEADER = UUID("75B22630-668E-11CF-A6D9-00AA0062CE6C").bytes_le
_ASF_FILE_PROPERTIES = UUID("8CABDCA1-A947-11CF-8EE4-00C00C205365").bytes_le
_W64_HEADER = UUID("66666972-912E-11CF-A5D6-28DB04C10000").bytes_le
_MATROSKA_HEADER = b"\x1a\x45\xdf\xa3"
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_MP4_BOXES = {b"ftyp", b"moov", b"moof", b"mdat", b"free", b"skip", b"wide", b"uuid", b"sidx"}
_LONGEST_OGG_PAGE = 65_307
_HEAD_BYTES = 1 << 16
_PART_HEADER_BYTES = 16
_MOST_PARTS = 200_000  # a fragmented MP4 has two a second


def cut_short(present: float, stated: float) -> BadFile:
    return BadFile(
        f"The recording is cut short: the file holds {int(100 * present / stated)}% of what its "
        "header states. Copy it again from the original."
    )


def refuse_if_truncated(file: BufferedReader) -> None:
    """For containers that state their size. Those that state a duration are judged by that."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(_HEAD_BYTES)

    if head.startswith(b"OggS") and _ends_inside_ogg_page(file, size):
        raise BadFile("The recording is cut short. Copy it again from the original.")

    stated = _stated_size(file, head)
    if stated > size + 1:  # some writers count a last byte of padding that they leave out
        raise cut_short(size, stated)


def _stated_size(file: BufferedReader, head: bytes) -> int:
    """The file's length in bytes by its own account, or 0 where it gives none."""
    if head.startswith(b"FORM"):
        return 8 + int.from_bytes(head[4:8], "big")
    if head.startswith(_W64_HEADER):
        return max(0, int.from_bytes(head[16:24], "little", signed=True))  # -1 if not known
    if head.startswith(b"RIFF") and head[8:12] == b"AVI ":
        return _end_of_parts(file, 0, _avi_chunk)
    if head.startswith(b"caff"):
        return _end_of_parts(file, 8, _caf_chunk)
    if head[4:8] in _MP4_BOXES:
        return _end_of_parts(file, 0, _mp4_box)
    if head.startswith(_MATROSKA_HEADER):
        return _matroska_size(head)
    if head.startswith(_ASF_HEADER):
        properties = head.partition(_ASF_FILE_PROPERTIES)[2]
        return int.from_bytes(properties[24:32], "little")
    return 0


def _end_of_parts(file: BufferedReader, position: int, length: Callable[[bytes], int]) -> int:
    """Step from part to part. `length` reads one's header, and gives 0 where it cannot go on."""
    end = file.seek(0, os.SEEK_END)
    for _ in range(_MOST_PARTS):
        file.seek(min(position, end))
        step = length(file.read(_PART_HEADER_BYTES).ljust(_PART_HEADER_BYTES, b"\0"))
        if not step:
            break
        position += step
    return position


def _avi_chunk(header: bytes) -> int:
    name, size = struct.unpack_from("<4sI", header)
    return 8 + int(size) if name == b"RIFF" and size != 0xFFFFFFFF else 0


def _caf_chunk(header: bytes) -> int:
    name, size = struct.unpack_from(">4sq", header)
    return 12 + int(size) if name.isalpha() and size >= 0 else 0  # -1: to the end of the file


def _mp4_box(header: bytes) -> int:
    size, name, long_size = struct.unpack_from(">I4sQ", header)
    if name not in _MP4_BOXES:
        return 0
    return int(long_size if size == 1 else size)  # 0: to the end of the file


def _matroska_size(head: bytes) -> int:
    before, marker, segment = head.partition(_MATROSKA_SEGMENT)
    if not segment:
        return 0

    # The leading zero bits of a size give its width. All ones mean that it is not known.
    width = 9 - segment[0].bit_length()
    unknown = (1 << 7 * width) - 1
    size = int.from_bytes(segment[:width], "big") & unknown
    return 0 if size == unknown else len(before) + len(marker) + width + size


def _ends_inside_ogg_page(file: BufferedReader, size: int) -> bool:
    # The last-page flag is no test, since some phones never set it.
    file.seek(max(0, size - _LONGEST_OGG_PAGE))
    _, marker, page = file.read().rpartition(b"OggS\0")
    if not marker:
        return False

    page = marker + page
    if len(page) < 27:
        return True
    segments = page[26]
    return len(page) < 27 + segments + sum(page[27 : 27 + segments])
