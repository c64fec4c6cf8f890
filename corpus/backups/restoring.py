"""Putting a home back as a backup has it, all at once or not at all."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import DataError, IntegrityError, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite
from django.utils.module_loading import import_string

from corpus import higher_apps, home, schema, upkeep
from corpus.backups import contents, files, making, places, replacing, tables
from corpus.backups.contents import Header
from corpus.jobs import queue
from corpus.models import Archive, Build, User, Worker
from corpus.pipeline.errors import Refusal, writing


def restore(path: Path) -> Path | None:
    """Returns the backup that it made of the present state, unless the home was empty."""
    erased = files.removals()
    upkeep.bring_up_to_date()

    database, path = connections["default"], path.resolve()
    models = schema.models_after(schema.applied(database))
    with places.lock(), _scratch_folder() as scratch, contents.opened(path) as (backup, header):
        if not schema.known().issuperset(header.migrations):
            raise Refusal(
                f"{path} was made by a newer version of Tiercel ({header.tiercel}). "
                "Upgrade, then restore it."
            )

        with writing(scratch):
            changes = files.unpack(backup, header, scratch)
        upgraded = _upgraded(backup, header, scratch)

        with files.undoing_on_failure() as undo, replacing.alone(database, models):
            earlier = None
            if changes.leaving or not is_empty():
                earlier = places.new_file(occasion="before-restore")
                # Applying a removal again deletes the audio that no restored row names.
                with_audio = not header.files.keys() >= set(erased)
                making.write(earlier, database, with_audio, changes.leaving, erased)

            with contents.opened(upgraded or path) as current:
                _load(database, *current)
            _settle(header)
            with writing(home.folder()):
                files.put_in_place(changes, scratch, undo)

        # Exports are made again on demand, and are named by ids that may now be other releases'.
        # An unfinished run's files may hold clips that its restored row knows nothing of.
        for name in ("exports", "runs"):
            shutil.rmtree(home.folder() / name, ignore_errors=True)
        places.remember([*map(Path, header.places), path])

    upkeep.bring_up_to_date()
    for name in higher_apps.AFTER_A_RESTORE:
        import_string(name)()
    return earlier


def is_empty() -> bool:
    return not (Archive.objects.exists() or User.objects.exists())


@contextmanager
def other_database(file: Path) -> Iterator[BaseDatabaseWrapper]:
    """An SQLite file beside the app's own database."""
    given = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": file}}
    connections["other"] = SQLite(connections.configure_settings(given)["default"], "other")
    try:
        yield connections["other"]
    finally:
        connections["other"].close()
        del connections["other"]


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    folder = places.scratch()
    shutil.rmtree(folder, ignore_errors=True)
    with writing(folder):
        folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _upgraded(backup: zipfile.ZipFile, header: Header, scratch: Path) -> Path | None:
    """An older version's backup is restored into a scratch database, migrated and made again."""
    if set(header.migrations) == schema.known():
        return None

    with other_database(scratch / "older.sqlite3") as older:
        schema.migrate(older, to=header.migrations)
        with replacing.alone(older, []):
            _load(older, backup, header)
        schema.migrate(older)
        making.write(scratch / "upgraded.zip", older, with_audio=False)
    return scratch / "upgraded.zip"


def _load(database: BaseDatabaseWrapper, backup: zipfile.ZipFile, header: Header) -> None:
    models = schema.models_after(header.migrations)
    try:
        with replacing.emptied(database, models):
            for model in models:
                name = model._meta.db_table
                table = header.tables[name]
                tables.write(database, model, table.columns, contents.batches_of(backup, name))
                tables.raise_last_id(database, model, table.last_id)
    except (IntegrityError, DataError) as error:
        # The database's own words may quote a transcript.
        raise Refusal("The backup's rows do not fit together. Nothing was changed.") from error


def _settle(header: Header) -> None:
    """What was running is not any more, and the home may be in another place."""
    for build in Build.objects.filter(state=Build.State.RUNNING):
        queue.end(build, Build.State.CANCELLED, "A backup was restored. Build again.")
    Worker.objects.all().delete()

    for archive in Archive.objects.all():
        archive.path, archive.out = _rehomed(archive.path, header), _rehomed(archive.out, header)
        archive.save(update_fields=["path", "out"])


def _rehomed(path: str, header: Header) -> str:
    """The backup may come from Windows."""
    for separator in "/\\":
        if path.startswith(header.home + separator):
            return str(home.folder().joinpath(*path.removeprefix(header.home).split(separator)))
    return path
