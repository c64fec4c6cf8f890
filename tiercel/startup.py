"""Getting a process ready to use the home's database."""

import gc
import os

from corpus import home
from corpus.pipeline.errors import Refusal, writing


def set_up_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tiercel.settings"
    gc.disable()  # importing makes much that lives for ever and little garbage
    django.setup()
    gc.freeze()
    gc.enable()


def open_home() -> None:
    """Create or migrate the database, and finish whatever was left undone."""
    from tiercel.one_computer import keep_to_one_computer

    set_up_django()
    keep_to_one_computer()
    keep_to_one_database()
    open_database()

    from corpus import upkeep

    with home.lock("upkeep"):
        upkeep.bring_up_to_date()


def open_database() -> None:
    from django.db import connections

    from corpus import schema

    database = connections["default"]
    if database.vendor == "postgresql":
        _connect_to_postgresql()

    with home.lock("migrate"):
        applied, known = schema.applied(database), schema.known()
        if not known.issuperset(applied):
            raise Refusal(
                f"The database of {home.folder()} was written by a newer version of Tiercel, or "
                "by another program. Nothing was changed. Upgrade Tiercel to open it."
            )

        if not applied:
            schema.create(database)
        elif applied != known:
            from corpus.backups import make_backup
            from tiercel.cli.terminal import say

            backup = make_backup(with_audio=False, occasion="before-upgrade")
            say(f"Upgrading the database. {backup} holds it as it was.", err=True)
            schema.migrate(database)


def keep_to_one_database() -> None:
    """Two would share the home's files and disagree about them, and a removal would reach one."""
    mark = home.postgresql_mark()
    if not os.environ.get("DATABASE_URL"):
        if mark.exists():
            raise Refusal(f"The database of {home.folder()} is in PostgreSQL. Set DATABASE_URL.")
    elif home.database_file().exists():
        raise Refusal(
            f"DATABASE_URL is set, but {home.folder()} has an SQLite database. Unset it to use "
            "that one, or run: tiercel move-to-postgresql"
        )
    elif not mark.exists():
        _connect_to_postgresql()
        with writing(mark):
            mark.touch()


def _connect_to_postgresql() -> None:
    from django.db import OperationalError, connection

    try:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT current_setting('server_encoding'), pg_has_role(datdba, 'USAGE') "
                "FROM pg_database WHERE datname = current_database()"
            )
            encoding, is_owner = cursor.fetchone()
    except OperationalError as error:
        cause = str(error).splitlines()[0]
        raise Refusal(f"Cannot reach the database that DATABASE_URL names: {cause}") from error

    if encoding != "UTF8":
        raise Refusal(
            f"The database's encoding is {encoding}, which cannot hold every script. "
            "Make one with: createdb --encoding=UTF8 --template=template0 NAME"
        )
    if not is_owner:  # PostgreSQL would pass over that VACUUM with only a warning
        raise Refusal(
            "The user in DATABASE_URL does not own the database, so a removal could not clear the "
            "planner's samples of its text. As its administrator, run: "
            "ALTER DATABASE NAME OWNER TO USER"
        )
