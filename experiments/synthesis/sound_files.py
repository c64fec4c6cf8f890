"""The sound files in a folder or ZIP file that somebody has handed in."""

import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from corpus.pipeline.audio.formats import SUFFIXES
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.source import open_audio
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import FileKind, Found, is_litter, unreadable, walk
from corpus.pipeline.spans import Span
from experiments.networks.training.examples import Sound
from experiments.synthesis import sound

_MOST_BYTES = 200 * 2**20  # of one file
_MOST_NAMED = 5
_MOST_PACKING = 100  # times the ZIP file's size. Speech packs by about a fifth
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others are unpacked with no limit
_ENCRYPTED = 1  # among a member's flags
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class SoundFile(NamedTuple):
    path: PurePosixPath  # within the folder
    size: int
    open: Callable[[], IO[bytes]]
    fault: str = ""


@contextmanager
def listed(place: Path, called: str) -> Iterator[tuple[list[SoundFile], list[str]]]:
    """With each folder that was not entered, and why. They can be read until the block ends."""
    if os.path.isdir(place):  # noqa: PTH112 (pathlib raises for a name that is too long)
        yield _in_folder(place.resolve(), called)
        return

    try:
        packed = zipfile.ZipFile(place)
    except OSError as error:
        raise Refusal(f"{called}: {unreadable(error)}") from error
    except _ZIP_ERRORS as error:
        raise Refusal(f"{called} is neither a folder nor a whole ZIP file.") from error

    with packed:
        members = [one for one in packed.infolist() if _is_sound(one)]
        _require_unpackable(called, members, place.stat().st_size)
        yield [_member(packed, one) for one in members], []


def read(file: SoundFile) -> Sound:
    if file.fault:
        raise BadFile(file.fault)
    if file.size > _MOST_BYTES:
        raise BadFile(f"It has over {_MOST_BYTES // 2**20} MB.")

    with sound.scratch() as scratch:
        copy = scratch / f"given{file.path.suffix.lower()}"
        try:
            with file.open() as content:
                given = content.read(_MOST_BYTES)
        except OSError as error:
            raise BadFile(unreadable(error)) from error
        except _ZIP_ERRORS as error:
            raise BadFile("It cannot be unpacked, since it is damaged.") from error

        copy.write_bytes(given)  # a full disk is no fault of the system's
        info = probe(copy)
        sound.check_length(info.duration_ms)
        with open_audio(copy, info, scratch / "decoded") as source:
            return source.read(Span(0, info.duration_ms), sound.RATE), sound.RATE


def _in_folder(root: Path, called: str) -> tuple[list[SoundFile], list[str]]:
    """It is walked as an archive is, so no link leads out of it."""
    found = sorted(walk(root, only=tuple(SUFFIXES)), key=lambda one: one.path)
    closed = [f"{one.path or called}. {one.fault}" for one in found if one.kind == FileKind.FOLDER]
    files = [_plain(root, one) for one in found if one.kind == FileKind.MEDIA]
    if closed and not files:
        raise Refusal(f"No sound file was found. Passed over: {closed[0]}")
    return files, closed[:_MOST_NAMED]


def _plain(root: Path, found: Found) -> SoundFile:
    file = root / found.path
    return SoundFile(PurePosixPath(found.path), found.size, lambda: file.open("rb"), found.fault)


def _member(packed: zipfile.ZipFile, member: zipfile.ZipInfo) -> SoundFile:
    return SoundFile(_path(member), member.file_size, partial(packed.open, member))


def _path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def _is_sound(member: zipfile.ZipInfo) -> bool:
    """`zip` keeps the dots of a path that it is given. Nothing is unpacked by its name."""
    is_hidden = any(is_litter(part) for part in _path(member).parts if part != "..")
    return _path(member).suffix.lower() in SUFFIXES and not (is_hidden or member.is_dir())


def _require_unpackable(called: str, members: Sequence[zipfile.ZipInfo], size: int) -> None:
    """All at once, or a fault of the packing would be scored as the system's."""
    if any(one.flag_bits & _ENCRYPTED for one in members):
        raise Refusal(f"{called} has a password. Pack it again without one.")
    if any(one.compress_type not in _METHODS for one in members):
        raise Refusal(f"{called} is packed by a method other than Deflate. Pack it again by that.")
    if sum(one.file_size for one in members) > max(_MOST_PACKING * size, _MOST_BYTES):
        raise Refusal(f"{called} unpacks to over {_MOST_PACKING} times its size, unlike speech.")
