"""Checking a release folder against its manifest. Nothing in a download is trusted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from corpus.pipeline.digests import checksum
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release import paths
from corpus.pipeline.release.folder import manifest_as_written
from corpus.pipeline.release.formats import FORMATS, PARQUET
from corpus.pipeline.release.index import read_index
from corpus.pipeline.release.manifest import Manifest
from corpus.pipeline.release.update import Kept

_STRAY = "is left from another release, and may hold clips that were removed"


@dataclass(frozen=True)
class Fault:
    path: str
    what: str  # ends a sentence about the file


def open_release(folder: Path) -> Manifest:
    manifest = manifest_as_written(folder)
    if not manifest:
        raise Refusal(
            f"{folder} is not a Tiercel release: its {paths.MANIFEST} is missing or damaged."
        )

    newest = Manifest(settings={}, languages=(), collections=(), shards=()).format_version
    if manifest.data_format not in FORMATS or manifest.format_version > newest:
        raise Refusal(f"{folder} was made by a later version of Tiercel. Install the latest one.")
    return manifest


def named_files(manifest: Manifest) -> Iterator[tuple[str, str, re.Pattern[str]]]:
    """Each file's path and checksum, and the pattern that a path of its kind has."""
    shard_pattern = paths.SHARD if manifest.data_format == PARQUET else paths.INDEX
    yield from ((one.path, one.sha256, shard_pattern) for one in manifest.shards)
    yield from ((one.path, one.sha256, paths.TABLE) for one in manifest.tables)
    yield from ((one.path, one.sha256, paths.LIST) for one in manifest.files)


def verify(folder: Path) -> list[Fault]:
    manifest, kept = open_release(folder), Kept()
    folder = folder.resolve()
    faults: dict[str, str] = {}

    def is_sound(path: str, sha256: str) -> bool:
        kept.add(path)
        if fault := fault_of(folder, path, sha256):
            faults[path] = fault
        return not fault

    for path, sha256, pattern in named_files(manifest):
        if not pattern.fullmatch(path):
            faults[path] = "is no path of a release"
        elif is_sound(path, sha256) and pattern is paths.INDEX:
            try:
                for file in {entry.file for entry in read_index(folder / path)}:
                    is_sound(file.path, file.sha256)
            except ValueError as error:
                faults[path] = f"cannot be used: {error}"

    # Without its index, all of a shard's audio would count as stray.
    if not any(map(paths.INDEX.fullmatch, faults)):
        faults |= dict.fromkeys(kept.strays(folder), _STRAY)
    if (folder / paths.STAGING).exists():
        faults[paths.STAGING] = "shows that a change was interrupted. Run its command again"
    return [Fault(path, faults[path]) for path in sorted(faults)]


def fault_of(folder: Path, path: str, sha256: str) -> str:
    """`folder` has no link in its own path."""
    file = folder / path
    try:
        if not file.resolve().is_relative_to(folder):
            return "is a link that leads outside the folder"
        if not file.is_file():
            return "is missing"
        return "" if checksum(file) == sha256 else "does not match its checksum"
    except (OSError, RuntimeError) as error:  # the latter is a loop of links
        return f"cannot be read: {getattr(error, 'strerror', error)}"
