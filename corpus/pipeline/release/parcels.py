"""A file, or a folder as one tar file, that can be read from any byte without being written."""

import os
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from corpus.pipeline.release import paths

_CHUNK_BYTES = 1 << 20
_MAX_PATH = 250


class Member(NamedTuple):
    path: Path
    size: int


Piece = bytes | Member


def files_in(folder: Path) -> Iterator[str]:
    """Their paths from it, always in one order."""
    for parent, folders, names in os.walk(folder):
        folders.sort()
        within = Path(parent).relative_to(folder)
        yield from ((within / name).as_posix() for name in sorted(names))


def member_at(folder: Path, path: str) -> Member | None:
    """None for any path that a release could not hold."""
    is_ours = paths.NAMED_BY_CONTENT.fullmatch(path) or paths.LIST.fullmatch(path)
    file = folder / path
    if (is_ours or path == paths.MANIFEST) and len(path) < _MAX_PATH and file.is_file():
        return Member(file, file.stat().st_size)
    return None


def as_tar(folder: Path, name: str) -> Iterator[Piece]:
    """With no dates or owners, so the same files give the same bytes."""
    for path in files_in(folder):
        header = tarfile.TarInfo(f"{name}/{path}")
        header.size = (folder / path).stat().st_size
        yield header.tobuf()
        yield Member(folder / path, header.size)
        yield bytes(-header.size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)


def size_of(piece: Piece) -> int:
    return len(piece) if isinstance(piece, bytes) else piece.size


def read(pieces: Iterable[Piece], start: int, end: int) -> Iterator[bytes]:
    """The bytes from `start` up to `end`, about a megabyte at a time."""
    chunk = bytearray()
    for content in _contents(pieces, start, end):
        chunk += content
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)


def _contents(pieces: Iterable[Piece], start: int, end: int) -> Iterator[bytes]:
    offset = 0
    for piece in pieces:
        first, last = max(start - offset, 0), min(end - offset, size_of(piece))
        if isinstance(piece, bytes):
            yield piece[first:last]
        elif first < last:
            for at in range(first, last, _CHUNK_BYTES):
                with piece.path.open("rb") as file:  # Windows cannot delete a file that is open
                    file.seek(at)
                    content = file.read(min(_CHUNK_BYTES, last - at))
                yield content

        offset += size_of(piece)
        if offset >= end:
            return
