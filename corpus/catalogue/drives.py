"""Telling a drive that is not connected from files that were deleted.

An unmounted drive leaves an empty folder, or none. Taking its files for deleted would drop them
from the catalogue and from the next release, so the build stops instead.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

from corpus.models import Archive, Drive, SourceFile
from corpus.pipeline.errors import Refusal
from corpus.pipeline.files import FileKind, Found


def disconnected(archive: Archive, found: Iterable[Found] = ()) -> dict[str, str]:
    """A message for each folder that seems to be one. Files that are `found` have only moved."""
    moved = {(PurePosixPath(file.path).name, file.size) for file in found}
    media = archive.files.filter(is_present=True, kind=FileKind.MEDIA).values_list("path", "size")
    lost = [path for path, size in media if (PurePosixPath(path).name, size) not in moved]
    held = Counter(folder for path in lost for folder in folders_above(path))

    drives = {"", *archive.drives.values_list("path", flat=True)}
    messages: dict[str, str] = {}
    for folder in sorted(held):
        if messages.keys().isdisjoint(folders_above(folder)):
            place = Path(archive.path, folder)
            if state := _absence(place, folder in drives, held[folder]):
                messages[folder] = _message(place, state, is_root=not folder)
    return messages


def require_connected(archive: Archive, found: Iterable[Found] = ()) -> None:
    if messages := disconnected(archive, found):
        raise Refusal(" ".join(list(messages.values())[:3]))


def require_drive_of(file: SourceFile) -> None:
    """When a file cannot be read, it is not to blame if its whole drive has gone."""
    path = Path(file.archive.path, file.path)
    if _absence(path.parent, is_drive=True, recordings=0):
        away = disconnected(file.archive)
        for folder in away.keys() & set(folders_above(file.path)):
            raise Refusal(away[folder])


def mount_points(archive: Archive, found: Iterable[Found]) -> set[str]:
    folders = {folder for file in found for folder in folders_above(file.path)} - {""}
    return {folder for folder in folders if os.path.ismount(Path(archive.path, folder))}


def remember(archive: Archive, mounted: Collection[str]) -> None:
    archive.drives.all().delete()
    Drive.objects.bulk_create(Drive(archive=archive, path=path) for path in sorted(mounted))


def folders_above(path: str) -> list[str]:
    """From the archive's own, which is the empty path."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts))]


def _absence(place: Path, is_drive: bool, recordings: int) -> str:
    """People do delete whole folders, and do take a session's files out of its folder."""
    try:
        with os.scandir(place) as entries:
            is_empty = next(entries, None) is None
    except (FileNotFoundError, NotADirectoryError):
        return "is not there" if is_drive else ""
    except PermissionError:
        return ""  # the scan lists it among the bad files
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    return "is empty" if is_empty and (is_drive or recordings > 1) else ""


def _message(place: Path, state: str, is_root: bool) -> str:
    message = f"{place} {state}. Is its drive connected? Nothing was deleted."
    if is_root:
        return message
    return f"{message} If its recordings are gone for good, put any file in a folder of that name."
