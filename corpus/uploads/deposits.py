"""Each collection's uploaded files, and the versions of them that were replaced."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from django.db import transaction

from corpus import home
from corpus.models import Archive, Collection, Deposit
from corpus.models.events import Topic, record
from corpus.models.uploads import place_of_upload
from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.files import Found, walk
from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.text import nfc

MAX_NAME_LENGTH = 100


@dataclass
class Listed:
    path: str
    size: int | None = None  # None once it has been withdrawn
    is_built: bool = False
    fault: str = ""
    versions: list[str] = field(default_factory=list)


def deposit_for(collection: Collection) -> Deposit:
    return Deposit.objects.get_or_create({"key": secrets.token_hex(4)}, collection=collection)[0]


def deposits_of(archive: Archive) -> list[Deposit]:
    deposits = Deposit.objects.filter(collection__archive=archive)
    return list(deposits.select_related("collection").order_by("pk"))


@transaction.atomic
def new_collection(name: str, archive: Archive | None) -> Collection:
    """With no archive, it joins the one that is made of uploads alone."""
    name = " ".join(nfc(name).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or "\0" in name:
        raise Refusal(f"Give the collection a name of up to {MAX_NAME_LENGTH} characters.")

    archive = archive or _archive_of_uploads()
    taken = archive.collections.values_list("name", flat=True)
    if name.casefold() in map(str.casefold, taken):
        raise Refusal(f"{archive.name} has a collection of that name already.")

    collection = archive.collections.create(name=name)
    deposit_for(collection)
    record(Topic.FILES, "collection made", collection.pk)
    return collection


def set_defaults(collection: Collection, defaults: dict[str, str]) -> None:
    """The archive's own defaults were given for its folder, and open no upload."""
    defaults = {name: value for name, value in defaults.items() if value}
    if "access" in defaults and not parse_access(defaults["access"]):
        raise Refusal("Access is open, user or closed.")

    if (deposit := deposit_for(collection)).defaults != defaults:
        deposit.defaults = defaults
        deposit.save(update_fields=["defaults"])
        record(Topic.RIGHTS, "uploads' defaults set", collection.pk, fields=sorted(defaults))


def files_in(deposit: Deposit) -> list[Found]:
    """By their paths within it."""
    found = walk(deposit.folder) if deposit.folder.exists() else ()
    return sorted(found, key=lambda file: file.path)


def found_for(archive: Archive) -> Iterator[Found]:
    """What a scan adds to the archive's own files."""
    for deposit in deposits_of(archive):
        for file in files_in(deposit):
            yield replace(file, path=f"{deposit.prefix}/{file.path}")


def listing(deposit: Deposit) -> list[Listed]:
    scanned = deposit.collection.archive.files.filter(path__startswith=f"{deposit.prefix}/")
    rows = scanned.filter(is_present=True).values_list("path", "size", "mtime_ns", "fault")
    faults = {row[:3]: row[3] for row in rows}

    listed = {}
    for file in files_in(deposit):
        fault = faults.get((f"{deposit.prefix}/{file.path}", file.size, file.mtime_ns))
        listed[file.path] = Listed(file.path, file.size, fault is not None, fault or "")
    for path, version in _every_version(deposit):
        listed.setdefault(path, Listed(path)).versions.append(version.name)
    return [listed[path] for path in sorted(listed)]


def version_at(deposit: Deposit, path: str, name: str) -> Path | None:
    """It is chosen among those that there are, so no path is made of what the caller sent."""
    found = (one for own, one in _every_version(deposit) if (own, one.name) == (path, name))
    return next(found, None)


def versions_folder(path: str) -> Path:
    """It holds the earlier versions of the upload that the catalogue has at `path`."""
    return place_of_upload(f"replaced/{path.removeprefix('.')}")


def versions_of(path: str) -> list[Path]:
    """Oldest first."""
    return sorted(one for one in versions_folder(path).glob("*") if one.is_file())


def _every_version(deposit: Deposit) -> Iterator[tuple[str, Path]]:
    top = versions_folder(deposit.prefix)
    for version in sorted(top.rglob("*")):
        if version.is_file():
            yield version.parent.relative_to(top).as_posix(), version


def _archive_of_uploads() -> Archive:
    """Its folder has a note in it, since an empty one passes for a drive that is away."""
    note = home.folder() / "uploads" / "Uploads" / "README.txt"
    with writing(note):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text("Each collection's uploads are in a folder beside this one.\n")
    return Archive.objects.get_or_create(path=str(note.parent))[0]
