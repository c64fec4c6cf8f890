"""Finding an archive's files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PurePosixPath

from corpus.pipeline.annotations import read as annotations
from corpus.pipeline.audio import formats
from corpus.pipeline.metadata.read import is_metadata

_SYSTEM_FOLDERS = {"__macosx", "$recycle.bin", "system volume information", "lost+found", "@eadir"}
_LEADS_OUTSIDE = "It is a link that leads outside the archive. Put the file itself there."


class FileKind(StrEnum):
    MEDIA = "media"
    ANNOTATION = "annotation"
    METADATA = "metadata"
    FOLDER = "folder"  # found only when it cannot be entered


@dataclass(frozen=True, slots=True)
class Found:
    path: str  # relative to the archive, with forward slashes
    kind: FileKind
    size: int = 0
    mtime_ns: int = 0
    fault: str = ""


def kind_of(path: str) -> FileKind | None:
    file = PurePosixPath(path)
    if annotations.is_backup(file.name):
        return None
    if file.suffix.lower() in formats.SUFFIXES:
        return FileKind.MEDIA
    if file.suffix.lower() in annotations.SUFFIXES:
        return FileKind.ANNOTATION
    return FileKind.METADATA if is_metadata(path) else None


def walk(root: Path, skip: Path | None = None) -> Iterator[Found]:
    """Every file of a kind that Tiercel reads. No link leads outside `root`, a resolved path."""
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            entries = list(os.scandir(root / folder))
        except OSError as error:
            yield Found(_printable(folder), FileKind.FOLDER, fault=unreadable(error))
            continue

        for entry in entries:
            path = f"{folder}/{entry.name}" if folder else entry.name
            if entry.name.startswith((".", "~$")) or entry.name.lower() in _SYSTEM_FOLDERS:
                continue
            if entry.is_dir(follow_symlinks=False):
                folders += [path] if root / path != skip else []
            elif found := _examine(entry, path, root):
                yield found


def unreadable(error: OSError) -> str:
    return f"It cannot be read: {error.strerror or error}."


def _examine(entry: os.DirEntry[str], path: str, root: Path) -> Found | None:
    target = Path(os.path.realpath(entry)) if entry.is_symlink() else None
    kind = FileKind.FOLDER if target and target.is_dir() else kind_of(path)
    if kind is None:
        return None

    if _printable(path) != path:
        return Found(_printable(path), kind, fault="Its name is not valid Unicode. Rename it.")
    if target and not target.is_relative_to(root):
        return Found(path, kind, fault=_LEADS_OUTSIDE)

    try:
        status = entry.stat()
    except OSError as error:
        return Found(path, kind, fault=unreadable(error))
    return Found(path, kind, status.st_size, status.st_mtime_ns) if entry.is_file() else None


def _printable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()
