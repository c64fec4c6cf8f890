"""Removing material for good."""

from pathlib import Path
from typing import Any

import click

commands = click.Group()


@commands.command()
@click.option(
    "--recording", metavar="PATH", help="As in a release's `source`, or any of its files."
)
@click.option("--start", metavar="TIME", help="With --recording: from here, as 83.5 or 1:23.5.")
@click.option("--end", metavar="TIME", help="With --recording: up to here.")
@click.option("--session", metavar="NAME", help="All its recordings.")
@click.option(
    "--speaker", metavar="NAME", help="Every session that lists them, or their pseudonym."
)
@click.option("--language", metavar="NAME", help="Its name or code.")
@click.option("--collection", metavar="NAME", help="All of it, or where to look for the others.")
@click.option(
    "--archive",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Where to look, if the home has several.",
)
@click.option("--reason", required=True, help="Kept for good, so do not quote the material.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@click.option("--yes", is_flag=True, help="Do not ask at a terminal.")
def remove(reason: str, dry_run: bool, yes: bool, **scope: Any) -> None:
    """Erase material from all that Tiercel holds. It cannot be undone.

    Your archive's folder is never touched. The receipt lists the files there that hold it.
    """
    from tiercel.startup import open_home

    open_home()

    from corpus.removal.naming import Named
    from tiercel.cli.runners.remove import run_remove

    run_remove(Named(**scope), reason, dry_run, yes)


@commands.command("removal-list")
def removal_list() -> None:
    """Print the public list of removed clips, for `tiercel apply-removals`."""
    from corpus.removal.ledger import public_list

    click.echo(public_list(), nl=False)
