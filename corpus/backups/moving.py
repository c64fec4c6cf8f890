"""Moving a home from its SQLite file into PostgreSQL, by way of a backup."""

from pathlib import Path

from django.db import OperationalError

from corpus import home
from corpus.backups import making, places, restoring
from corpus.pipeline.errors import Refusal, writing


def move_to_postgresql() -> Path:
    """Returns that backup. The SQLite file goes, since a removal would not reach it."""
    file = home.database_file()
    if not file.exists():
        raise Refusal(f"{home.folder()} has no SQLite database to move.")
    if not restoring.is_empty():
        raise Refusal(
            "The PostgreSQL database holds a Tiercel home already. Name an empty one in "
            f"DATABASE_URL. If an earlier move filled it with this home, delete {file}."
        )

    with restoring.other_database(file) as sqlite:
        try:
            with sqlite.cursor() as cursor:
                # This fails while another process has the file open, and then keeps them all out.
                cursor.execute("PRAGMA locking_mode=EXCLUSIVE")
                cursor.execute("BEGIN EXCLUSIVE")
                cursor.execute("COMMIT")
        except OperationalError as error:
            raise Refusal(f"{file} is in use. Stop Tiercel, then try again.") from error

        with places.lock():
            backup = places.new_file(occasion="before-move")
            making.write(backup, sqlite, with_audio=False)
        restoring.restore(backup)

    with writing(file):
        home.postgresql_mark().touch()
        for path in file.parent.glob(f"{file.name}*"):
            path.unlink()
    return backup
