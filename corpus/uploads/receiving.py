"""Receiving a file a piece at a time, so that it can go on after any stop."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from corpus import home
from corpus.gates import Role, has_role, visible_to
from corpus.models import Collection, Upload, User
from corpus.pipeline.digests import checksum
from corpus.pipeline.errors import CannotWrite, Refusal, writing
from corpus.pipeline.files import FileKind, is_litter, kind_of
from corpus.pipeline.upload_paths import checked_path
from corpus.pipeline.xml_files import MAX_XML_BYTES
from corpus.uploads import placing
from corpus.uploads.deposits import deposit_for

MAX_MEDIA_BYTES = 100 * 2**30
MAX_UNFINISHED = 200  # of one person
KEPT_FREE_BYTES = 2**30  # for the database and for builds
KEPT_FOR = timedelta(days=7)  # after its last piece

_BLOCK_BYTES = 1 << 20


class TooLarge(Refusal):
    pass


class OutOfStep(Refusal):
    pass


class Garbled(Refusal):
    pass


@dataclass(frozen=True)
class Piece:
    offset: int
    read: Callable[[int], bytes]
    algorithm: str = "sha256"
    expected: bytes | None = None  # its hash, if its sender gave one


def uploads_of(user: User) -> QuerySet[Upload]:
    """Nobody else can go on with one, nor its sender once their role has gone."""
    own = Upload.objects.filter(user=user, expires_at__gt=timezone.now())
    return own.filter(deposit__collection__in=visible_to(user, Role.STEWARD))


def begin(
    collection: Collection, user: User, path: str, size: int, sha256: str = "", metadata: str = ""
) -> Upload:
    if not has_role(user, collection, Role.STEWARD):
        raise Refusal("Only a collection's steward can add files to it.")

    path = checked_path(path)
    _check_kind(path, size)
    deposit = deposit_for(collection)
    placing.check_name(deposit, path)
    expire()

    with transaction.atomic():
        unfinished = Upload.objects.filter(outcome="")
        if unfinished.filter(user=user).count() >= MAX_UNFINISHED:
            raise Refusal(f"You have {MAX_UNFINISHED} unfinished uploads. Discard some first.")

        promised = unfinished.aggregate(left=Sum(F("size") - F("received"), default=0))["left"]
        _check_room(promised + size)
        return deposit.uploads.create(
            key=secrets.token_hex(16),
            user=user,
            path=path,
            size=size,
            sha256=sha256.lower(),
            metadata=metadata,
            expires_at=timezone.now() + KEPT_FOR,
        )


def receive(upload: Upload, piece: Piece) -> None:
    """A piece that fails its check counts for nothing. The last one puts the file in place."""
    with _alone_with(upload):
        if piece.offset != upload.received:
            raise OutOfStep(f"The upload has {upload.received:,} bytes. Go on from there.")

        if not upload.outcome:
            _check_room(upload.size - upload.received)
            upload.received += _append(upload, piece)
            upload.expires_at = timezone.now() + KEPT_FOR
            upload.save(update_fields=["received", "expires_at"])
        _finish_if_whole(upload)


def catch_up(upload: Upload) -> None:
    """Before saying how far it has come. A stop may have left it whole but not yet in place."""
    with _alone_with(upload):
        _finish_if_whole(upload)


def discard(upload: Upload) -> None:
    """A file that is in place stays there."""
    with home.lock(_lock_name(upload)):
        upload.draft.unlink(missing_ok=True)
        Upload.objects.filter(key=upload.key).delete()


def expire() -> None:
    """Also the pieces of uploads that a restored database does not know."""
    for upload in Upload.objects.filter(expires_at__lte=timezone.now(), outcome=""):
        discard(upload)
    Upload.objects.filter(expires_at__lte=timezone.now()).exclude(outcome="").delete()

    for draft in (home.folder() / "uploads" / "unfinished").glob("*.partial"):
        if not Upload.objects.filter(key=draft.stem).exists():
            draft.unlink(missing_ok=True)


def _check_kind(path: str, size: int) -> None:
    kind = None if any(map(is_litter, path.split("/"))) else kind_of(path)
    if kind is None:
        raise Refusal("Tiercel takes recordings, ELAN files, TextGrids and metadata only.")
    if not size:
        raise Refusal("The file is empty.")

    if kind == FileKind.MEDIA and size > MAX_MEDIA_BYTES:
        raise TooLarge(f"A recording can have up to {MAX_MEDIA_BYTES // 2**30} GB.")
    if kind != FileKind.MEDIA and size > MAX_XML_BYTES:
        raise TooLarge(f"Annotations and metadata can have up to {MAX_XML_BYTES // 2**20} MB.")


def _check_room(needed: int) -> None:
    if shutil.disk_usage(home.subfolder("uploads")).free - needed < KEPT_FREE_BYTES:
        raise CannotWrite("The server's disk has no room for it. Tell an admin.")


def _lock_name(upload: Upload) -> str:
    """Uploads share 256 locks, since a lock's file is never deleted."""
    return f"upload-{upload.key[:2]}"


@contextmanager
def _alone_with(upload: Upload) -> Iterator[None]:
    with placing.soon(_lock_name(upload)):
        upload.refresh_from_db()
        if not upload.outcome:
            on_disk = upload.draft.stat().st_size if upload.draft.exists() else 0
            upload.received = min(upload.received, on_disk)
        yield


def _append(upload: Upload, piece: Piece) -> int:
    hasher, count = hashlib.new(piece.algorithm), 0
    with writing(upload.draft.parent):
        upload.draft.parent.mkdir(parents=True, exist_ok=True)
        with upload.draft.open("ab") as file:
            file.truncate(upload.received)
            while block := piece.read(_BLOCK_BYTES):
                count += len(block)
                if upload.received + count > upload.size:
                    raise TooLarge("That is more than the length that was announced.")
                hasher.update(block)
                file.write(block)

            if piece.expected is not None and hasher.digest() != piece.expected:
                raise Garbled("The piece was damaged on its way. Send it again.")
            file.flush()
            os.fsync(file.fileno())
    return count


def _finish_if_whole(upload: Upload) -> None:
    if upload.outcome or upload.received < upload.size:
        return

    try:
        if upload.sha256 and checksum(upload.draft) != upload.sha256:
            raise Garbled("The file does not have the SHA-256 that was announced. Send it again.")
        placing.place(upload)
    except (placing.Busy, CannotWrite):
        raise
    except Refusal:
        discard(upload)
        raise
