"""Making releases."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from corpus.pipeline.subsets import LABELLED, SUBSETS
from tiercel.cli.commands import options

if TYPE_CHECKING:
    from corpus.pipeline.networks.runtime import Device

commands = click.Group()


@commands.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A new or empty folder, or an earlier release to bring up to date.",
)
@click.option("--language", default="", help="Name, ISO 639-3 code or glottocode.")
@click.option("--access", default="", help="open, user or subscriber.")
@click.option("--licence", "--license", default="", help="Such as 'CC BY-NC-SA 4.0'.")
@click.option(
    "--only",
    type=click.Choice(SUBSETS),
    help="Release one subset. labelled is by far the quickest.",
)
@click.option(
    "--format", type=click.Choice(["parquet"]), expose_value=False, help="The release's format."
)
@click.option(
    "--new-splits", is_flag=True, help="Split all sessions afresh. Old test sets stop being valid."
)
@options.workers
@options.device
def build(
    folder: Path,
    out: Path,
    only: str | None,
    new_splits: bool,
    workers: int | None,
    device: "Device",
    **defaults: str,
) -> None:
    """Make a release of FOLDER.

    --language, --access and --licence fill in only what the archive's metadata leaves empty.
    Run the same command again to pick up after a stop, or to take in changes and decisions.
    """
    from tiercel.cli.build_command import Request, run_build
    from tiercel.crew import Crew

    request = Request(folder, out, defaults, only or "", new_splits)
    sys.exit(0 if run_build(request, Crew(workers, "cpu" if only == LABELLED else device)) else 1)
