"""Running the app and its workers."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tiercel.cli.commands import options

if TYPE_CHECKING:
    from corpus.pipeline.networks.runtime import Device

commands = click.Group()

DEFAULT_PORT = 8470

_port = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"The port on this computer.  [default: {DEFAULT_PORT}, or any free one]",
)
_no_open = click.option("--no-open", is_flag=True, help="Print the link without opening it.")


@commands.command()
@_port
@_no_open
@options.workers
@options.device
def serve(port: int | None, no_open: bool, workers: int | None, device: "Device") -> None:
    """Review, correct and rebuild in your browser."""
    from tiercel.cli.serve_command import run_server
    from tiercel.crew import Crew

    run_server(port, not no_open, Crew(workers, device))


@commands.command()
@_port
@_no_open
def demo(port: int | None, no_open: bool) -> None:
    """Build a small synthetic archive, and serve it."""
    from corpus import home

    os.environ["TIERCEL_MODELS"] = str(home.models_folder())
    os.environ["TIERCEL_HOME"] = str(home.folder() / "demo")
    for name in ("DATABASE_URL", "CELERY_BROKER_URL", "TIERCEL_PUBLIC_URL"):
        os.environ.pop(name, None)  # the sample stays out of a team's servers

    from tiercel.cli.build_command import Request, run_build
    from tiercel.cli.serve_command import run_server
    from tiercel.crew import Crew

    sample, crew = Path(__file__).parents[1] / "sample", Crew(None, "auto")
    if not run_build(Request(sample, home.folder() / "release", defaults={}), crew):
        sys.exit(1)
    run_server(port, not no_open, crew)
