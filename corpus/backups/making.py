"""Writing a backup, while the app goes on running."""

import os
import shutil
import zipfile
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone

from corpus import home, schema
from corpus.backups import contents, files, places, tables
from corpus.models import Archive
from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.files import lies_in

_SIGN_INS = "django_session"  # whoever read a backup could use them


def make_backup(place: Path | None = None, with_audio: bool = True, occasion: str = "") -> Path:
    """Into a file or a folder, by default the home's `backups`. `occasion` goes in its name."""
    with places.lock():
        path = places.new_file(place, occasion)
        for archive in Archive.objects.values_list("path", flat=True) if place else ():
            if lies_in(path, archive) and not lies_in(path, home.folder()):
                raise Refusal(f"{place} is inside an archive, which Tiercel only reads.")

        write(path, connections["default"], with_audio)
        return path


def renew_those_in_home() -> list[Path]:
    """After a removal, one fresh backup takes the place of all under the home. Returns those.

    The one that a restore made of the state before it stays, unless a removal has come since.
    Call it outside any transaction.
    """
    with places.lock():
        shutil.rmtree(places.scratch(), ignore_errors=True)  # of a restore that was killed

        ledger = set(files.removals())
        headers = {path: contents.header_of(path) for path in places.in_home()}
        stale = {
            path: header
            for path, header in headers.items()
            if not header or header.erased is None or not ledger.issubset(header.erased)
        }
        try:
            if any(stale.values()):
                make_backup(with_audio=any(one and one.has_audio for one in stale.values()))
        finally:
            for path in stale:
                with writing(path):
                    path.unlink()
        return list(stale)


def write(
    path: Path,
    database: BaseDatabaseWrapper,
    with_audio: bool,
    also: Iterable[str] = (),
    erased: list[str] | None = None,
) -> None:
    """The file appears whole or not at all. `also` names audio files to hold in any case."""
    draft = places.draft_of(path)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(mode=0o600)
    try:
        places.remember([path])
        with writing(path), draft.open("wb") as file:
            options = {"compresslevel": 1, "strict_timestamps": False}
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, **options) as backup:  # type: ignore[call-overload]
                _fill(backup, database, with_audio, also, erased)
            file.flush()
            os.fsync(file.fileno())
        with writing(path):
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _fill(
    backup: zipfile.ZipFile,
    database: BaseDatabaseWrapper,
    with_audio: bool,
    also: Iterable[str],
    erased: list[str] | None,
) -> None:
    stored = {}
    with tables.snapshot(database):
        migrations, made_at = schema.applied(database), timezone.now()
        for model in schema.models_after(migrations):
            name = model._meta.db_table
            batches = () if name == _SIGN_INS else tables.read(database, model)
            stored[name] = contents.Table(
                columns=[field.column or "" for field in tables.fields_of(model)],
                rows=contents.add_table(backup, name, batches),
                last_id=tables.last_id(database, model),
            )

    # A file is written before the row that names it, so those of the snapshot are all there.
    header = contents.Header(
        tiercel=version("tiercel"),
        made_at=made_at,
        home=str(home.folder()),
        migrations=sorted(migrations),
        tables=stored,
        files=files.pack(backup, sorted({*files.listed(with_audio), *also})),
        has_audio=with_audio,
        places=list(map(str, places.elsewhere())),
        erased=erased,
    )
    contents.add_header(backup, header)
