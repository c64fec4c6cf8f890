"""Bringing a downloaded release up to a removal list, in place."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.release import paths
from corpus.pipeline.release.card import dataset_card
from corpus.pipeline.release.downloaded import Downloaded
from corpus.pipeline.release.manifest import Manifest
from corpus.pipeline.release.update import updating
from corpus.pipeline.release.verifying import named_files, open_release


@dataclass(frozen=True)
class Outcome:
    removed: dict[str, int]  # milliseconds, by clip id
    missing: list[str]  # shards and tables that the copy lacks
    leftovers: list[str]  # files of an earlier release, which were deleted
    users_files: list[str]  # they were not read


def apply_removals(folder: Path, opaque_ids: Collection[str]) -> Outcome:
    """It can be repeated, and after a kill it finishes what it began."""
    open_release(folder)
    with _alone_in(folder):
        manifest = open_release(folder)
        _check_manifest(folder, manifest)
        _check_links(folder)

        with updating(folder.resolve(), manifest) as update:
            copy = Downloaded(update, opaque_ids)
            corrected = copy.corrected(manifest)
            if corrected != manifest or update.was_interrupted:
                deleted = update.switch_to(corrected)
            else:
                deleted = update.tidy()

            leftovers = [] if copy.removed else deleted
            return Outcome(copy.removed, copy.missing, leftovers, update.users_files())


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / paths.LOCK)
    with writing(folder):
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            raise Refusal(f"Another command is changing {folder}. Let it finish.") from error

    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):  # on Windows, the next command may have it open
            (folder / paths.LOCK).unlink()


def _check_manifest(folder: Path, manifest: Manifest) -> None:
    named = [(path, pattern) for path, _, pattern in named_files(manifest)]
    made = [
        (paths.shard_path(one.subset, one.language, one.split, "0" * 16), paths.SHARD)
        for one in manifest.shards
    ]
    for path, pattern in named + made:
        if not pattern.fullmatch(path):
            raise Refusal(
                f"The manifest in {folder} leads to {path!r}, which is no path of a release. "
                "Nothing was changed. Download the release again."
            )

    try:
        dataset_card(manifest)
    except (msgspec.ValidationError, LookupError, ArithmeticError) as error:
        raise Refusal(
            f"The manifest in {folder} is damaged, or was made by a later version of Tiercel. "
            "Nothing was changed."
        ) from error


def _check_links(folder: Path) -> None:
    """Deleting a link would leave the clip, and following one could change another folder."""
    folder = folder.resolve()
    for name in (*paths.FOLDERS, paths.STAGING, paths.MANIFEST):
        if link := next(_links(folder, folder / name), None):
            raise Refusal(
                f"{link} is a link, so nothing was changed. Put a real copy in its place, or "
                "download the release again into a plain folder."
            )


def _links(folder: Path, top: Path) -> Iterator[Path]:
    """All but the user's own links to files. `resolve` also finds Windows' junctions."""
    if top.is_symlink():
        yield top

    for parent, folders, files in os.walk(top):
        for path in (Path(parent), *(Path(parent, name) for name in folders)):
            if path.resolve() != path:
                yield path
        for path in (Path(parent, name) for name in files):
            name = path.relative_to(folder).as_posix()
            if path.is_symlink() and (
                top.name == paths.STAGING or paths.NAMED_BY_CONTENT.fullmatch(name)
            ):
                yield path
