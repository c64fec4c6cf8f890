"""Putting a whole upload among its collection's files. Whatever it replaces is kept."""

import filecmp
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.utils import timezone
from filelock import Timeout

from corpus import home
from corpus.models import Deposit, SourceFile, Upload
from corpus.models.events import Topic, record
from corpus.pipeline.digests import file_digest
from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.files import FileKind
from corpus.pipeline.text import nfc
from corpus.removal import ledger
from corpus.uploads.deposits import files_in, versions_folder

LOCK = "uploads"  # held by whoever changes the files that are in place

_PATIENCE_SECONDS = 5


class Busy(Refusal):
    pass


@contextmanager
def soon(lock: str) -> Iterator[None]:
    """A web thread must not wait for as long as a removal may hold the lock."""
    try:
        held = home.lock(lock).acquire(timeout=_PATIENCE_SECONDS)
    except Timeout:
        raise Busy("The uploads are busy. Try again in a moment.") from None
    with held:
        yield


def check_name(deposit: Deposit, path: str) -> str:
    """Returns it with its folders spelt as they are already, which is what Windows would do."""
    *folders, name = path.split("/")
    place = deposit.folder
    for folder in folders:
        place /= _spelling_in(place, folder)
        if place.is_symlink() or place.is_file():
            raise Refusal(f"“{folder}” is not a folder in this collection. Rename it.")

    if (spelt := _spelling_in(place, name)) != name or (place / name).is_dir():
        raise Refusal(f"The collection has “{spelt}” already. Use just that name, or another.")

    path = (place / name).relative_to(deposit.folder).as_posix()
    marked = deposit.collection.archive.files.filter(path__startswith=f"{deposit.prefix}/")
    for known, removed in marked.exclude(removed=[]).values_list("path", "removed"):
        if list(ledger.WHOLE) in removed and stem_of(known) == stem_of(f"{deposit.prefix}/{path}"):
            raise Refusal("That name's file was removed on request. If this is another, rename it.")
    return path


def stem_of(path: str) -> str:
    """The catalogue takes files with the same one for one recording's."""
    return posixpath.splitext(path)[0].casefold()


def place(upload: Upload) -> None:
    deposit, digest = upload.deposit, file_digest(upload.draft)
    with soon(LOCK), writing(deposit.folder):
        upload.path = check_name(deposit, upload.path)
        target, path = deposit.folder / upload.path, f"{deposit.prefix}/{upload.path}"

        if target.exists() and filecmp.cmp(target, upload.draft, shallow=False):
            upload.outcome = Upload.Outcome.UNCHANGED
            upload.draft.unlink()
        else:
            _check_content(digest, upload.size, path)
            upload.outcome = Upload.Outcome.REPLACED if target.exists() else Upload.Outcome.ADDED
            if target.exists():
                _keep(target, path)
            target.parent.mkdir(parents=True, exist_ok=True)
            upload.draft.replace(target)

        deposit.uploads.filter(path=upload.path).exclude(outcome="").delete()
        upload.save(update_fields=["path", "outcome"])
        record(Topic.FILES, f"upload {upload.outcome}", deposit.collection_id, bytes=upload.size)


def withdraw(deposit: Deposit, path: str) -> None:
    """Take a file out of the next build. It joins its earlier versions."""
    with soon(LOCK), writing(deposit.folder):
        if path not in (file.path for file in files_in(deposit)):
            raise Refusal("The collection has no such upload.")
        _keep(deposit.folder / path, f"{deposit.prefix}/{path}")
        deposit.uploads.filter(path=path).exclude(outcome="").delete()
    record(Topic.FILES, "upload withdrawn", deposit.collection_id)


def _spelling_in(folder: Path, name: str) -> str:
    names = (nfc(one.name) for one in folder.iterdir()) if folder.is_dir() else ()
    return next((one for one in names if one.casefold() == name.casefold()), name)


def _check_content(digest: str, size: int, path: str) -> None:
    if any(digest in gone.origins for one in ledger.tombstones() for gone in one.gone):
        raise Refusal("This file, or part of it, was removed on request. It has not been kept.")

    # A twin could fall in another split, and a removal of one twin takes the other with it.
    twins = SourceFile.objects.filter(kind=FileKind.MEDIA, size=size, is_present=True)
    folder = path.partition("/")[0]
    if twins.filter(digest=digest).exclude(path__startswith=f"{folder}/").exists():
        raise Refusal("Tiercel has this very recording already.")


def _keep(file: Path, path: str) -> None:
    folder = versions_folder(path)
    folder.mkdir(parents=True, exist_ok=True)
    file.rename(folder / f"{timezone.now():%Y%m%d-%H%M%S-%f}{file.suffix}")
