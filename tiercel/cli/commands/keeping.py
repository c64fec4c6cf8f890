"""Keeping data: backups, and checking that all is well."""

import os
import sys
from pathlib import Path

import click

from corpus.pipeline.errors import Refusal
from tiercel.cli.terminal import say

commands = click.Group()


@commands.command()
@click.argument("place", required=False, type=click.Path(path_type=Path))
@click.option("--no-audio", is_flag=True, help="Leave out stored releases, uploads and models.")
def backup(place: Path | None, no_audio: bool) -> None:
    """Save the home in one zip file, while Tiercel runs.

    PLACE is a file or a folder. The default is the home's backups folder.
    """
    from tiercel.startup import open_home

    open_home()

    from corpus.backups import make_backup
    from corpus.models.events import Topic, record

    say(str(make_backup(place, with_audio=not no_audio)))
    record(Topic.BACKUPS, "backup made", audio=not no_audio)


@commands.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Put the home back as the backup FILE has it.

    The present state is backed up first. Whatever was removed stays removed.
    """
    from tiercel.startup import open_home

    open_home()

    from corpus import backups
    from corpus.models.events import Topic, record

    earlier = backups.restore(file)
    record(Topic.BACKUPS, "backup restored")
    say(f"Restored {file}. Everyone has to sign in again.")
    if earlier and earlier.exists():
        say(f"To undo this, restore {earlier}.")


@commands.command()
def move_to_postgresql() -> None:
    """Move the home's SQLite database into the empty one at DATABASE_URL."""
    from tiercel.startup import open_database, set_up_django

    if not os.environ.get("DATABASE_URL"):
        raise Refusal("Set DATABASE_URL to an empty PostgreSQL database first.")
    set_up_django()
    open_database()

    from corpus.backups import moving

    kept = moving.move_to_postgresql()
    say("Moved. Keep DATABASE_URL set from now on.")
    if kept.exists():
        say(f"{kept} holds the database as it was.")


@commands.command()
@click.option("--quick", is_flag=True, help="Leave out the checks that read all the audio.")
def check(quick: bool) -> None:
    """Verify the database, files and releases against each other.

    It changes nothing, and exits 1 if it finds a fault.
    """
    from tiercel.startup import open_home

    open_home()

    from corpus import integrity
    from corpus.removal.folders import holding_removed_clips

    is_sound = True
    for title, faults in integrity.examine(quick):
        say(f"{title}: {'FAULT' if faults else 'ok'}", bold=bool(faults))
        for fault in faults:
            say(f"  {fault}")
        is_sound &= not faults

    for folder in holding_removed_clips():
        say(f"\n{folder} still holds clips that were removed. Build into it again.", bold=True)
    sys.exit(0 if is_sound else 1)
