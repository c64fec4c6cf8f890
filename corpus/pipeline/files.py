"""Finding an archive's files."""

import os
import stat
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PurePosixPath

from corpus.pipeline.annotations import read as annotations
from corpus.pipeline.audio import formats
from corpus.pipeline.metadata.read import is_metadata

_SYSTEM_FOLDERS = {"__macosx", "$recycle.bin", "system volume information", "lost+found", "@eadir"}
_LEADS_OUTSIDE = "It is a link that leads outside the archive. Put the file itself there."
_TO_A_FOLDER = "It is a link to a folder, which is never followed. Put the folder itself there."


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


def walk(root: Path, skip: Path | None = None, only: tuple[str, ...] = ()) -> Iterator[Found]:
    """Every file of a kind that Tiercel reads. No link leads outside `root`, a resolved path.

    Plain files whose names lack a suffix in `only` are passed over, which loads no metadata reader.
    """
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
            if is_litter(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False) and not _is_link(entry):
                folders += [path] if root / path != skip else []
            elif only and not entry.name.lower().endswith(only) and not _is_link(entry):
                continue
            elif found := _examine(entry, path, root, skip):
                yield found


def is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FOLDERS


def link_fault(target: Path, root: Path, skip: Path | None) -> str:
    """Why a link to `target` is not followed, or nothing if it is. All three are resolved."""
    is_skipped = skip and skip != root and skip.is_relative_to(root) and target.is_relative_to(skip)
    return _LEADS_OUTSIDE if is_skipped or not target.is_relative_to(root) else ""


def lies_in(path: Path, folder: Path | str) -> bool:
    """Whatever names they go by: macOS ignores case, and `resolve` keeps what was typed."""
    exists = os.path.exists  # which never raises
    places = filter(exists, (path, *path.parents)) if exists(folder) else ()
    return path.is_relative_to(folder) or any(place.samefile(folder) for place in places)


def unreadable(error: OSError) -> str:
    return f"It cannot be read: {error.strerror or error}."


def _examine(entry: os.DirEntry[str], path: str, root: Path, skip: Path | None) -> Found | None:
    target = Path(os.path.realpath(entry)) if _is_link(entry) else None
    kind = kind_of(path)
    if target and _may_be_folder(target, kind):
        kind = FileKind.FOLDER
    if kind is None:
        return None

    if _printable(path) != path:
        return Found(_printable(path), kind, fault="Its name is not valid Unicode. Rename it.")
    if target and (fault := link_fault(target, root, skip)):
        return Found(path, kind, fault=fault)
    if kind == FileKind.FOLDER:
        return Found(path, kind, fault=_TO_A_FOLDER)

    try:
        status = entry.stat()
    except OSError as error:
        return Found(path, kind, fault=unreadable(error))
    return Found(path, kind, status.st_size, status.st_mtime_ns) if entry.is_file() else None


def _may_be_folder(target: Path, kind: FileKind | None) -> bool:
    """One that cannot be seen may be on a drive that is away."""
    try:
        return stat.S_ISDIR(target.stat().st_mode)
    except OSError:
        return kind is None


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Windows also has junctions, which `is_symlink` takes for plain folders."""
    if sys.platform == "win32":
        tag = entry.stat(follow_symlinks=False).st_reparse_tag
        return tag in (stat.IO_REPARSE_TAG_SYMLINK, stat.IO_REPARSE_TAG_MOUNT_POINT)
    return entry.is_symlink()


def _printable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()
