"""Looking at files, with no database."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tiercel.cli.commands import options

if TYPE_CHECKING:
    from corpus.pipeline.networks.runtime import Device

commands = click.Group()


@commands.command()
@click.argument(
    "paths",
    nargs=-1,
    required=True,
    metavar="PATH...",
    type=click.Path(exists=True, path_type=Path),
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)
def tiers(paths: tuple[Path, ...], style: str) -> None:
    """Score the tiers of ELAN files, TextGrids or folders of them."""
    from tiercel.cli.runners.tiers import run_tiers

    sys.exit(0 if run_tiers(paths, style) else 1)


@commands.command()
@click.argument(
    "paths", nargs=-1, required=True, metavar="AUDIO...", type=click.Path(path_type=Path)
)
@options.device
def diarize(paths: tuple[Path, ...], device: "Device") -> None:
    """Print who speaks when, as RTTM."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # it has a thread for each core already

    from tiercel.cli.runners.diarize import run_diarize

    sys.exit(0 if run_diarize(paths, device) else 1)


@commands.command()
def models() -> None:
    """Download the diarization models, to work offline later."""
    from tiercel.cli.runners.diarize import run_models

    run_models()
