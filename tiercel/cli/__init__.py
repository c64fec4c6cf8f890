"""The `tiercel` command. Each subcommand imports what it needs only when it runs."""

import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from corpus.pipeline.errors import Refusal
from corpus.pipeline.subsets import LABELLED, SUBSETS

if TYPE_CHECKING:
    from corpus.pipeline.networks.runtime import Device

DEFAULT_PORT = 8470


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tiercel")
def main() -> None:
    """Turn a folder of ELAN files and recordings into a checked speech corpus.

    Tiercel keeps its database in the folder named by TIERCEL_HOME, or else in your user data
    folder. It never writes in your archive.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


_port = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"The port on this computer.  [default: {DEFAULT_PORT}, or any free one]",
)
_no_open = click.option("--no-open", is_flag=True, help="Print the link without opening it.")
_workers = click.option(
    "--workers",
    type=click.IntRange(1, 64),
    help="Worker processes.  [default: one for each core, up to 8]",
)
_device = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"]),
    default="auto",
    show_default=True,
    help="Where diarization runs. auto takes a GPU if there is one.",
)


@main.command()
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
@_workers
@_device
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


@main.command()
@_port
@_no_open
@_workers
@_device
def serve(port: int | None, no_open: bool, workers: int | None, device: "Device") -> None:
    """Review, correct and rebuild in your browser."""
    from tiercel.cli.serve_command import run_server
    from tiercel.crew import Crew

    run_server(port, not no_open, Crew(workers, device))


@main.command()
@_port
@_no_open
def demo(port: int | None, no_open: bool) -> None:
    """Build a small synthetic archive, and serve it."""
    from corpus import home

    os.environ["TIERCEL_MODELS"] = str(home.models_folder())
    os.environ["TIERCEL_HOME"] = str(home.folder() / "demo")

    from tiercel.cli.build_command import Request, run_build
    from tiercel.cli.serve_command import run_server
    from tiercel.crew import Crew

    sample, crew = Path(__file__).parents[1] / "sample", Crew(None, "auto")
    if not run_build(Request(sample, home.folder() / "release", defaults={}), crew):
        sys.exit(1)
    run_server(port, not no_open, crew)


@main.command()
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
    from tiercel.cli.tiers_command import run_tiers

    sys.exit(0 if run_tiers(paths, style) else 1)


@main.command()
@click.argument(
    "paths", nargs=-1, required=True, metavar="AUDIO...", type=click.Path(path_type=Path)
)
@_device
def diarize(paths: tuple[Path, ...], device: "Device") -> None:
    """Print who speaks when, as RTTM."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # it has a thread for each core already

    from tiercel.cli.model_commands import run_diarize

    sys.exit(0 if run_diarize(paths, device) else 1)


@main.command()
def models() -> None:
    """Download the diarization models, to work offline later."""
    from tiercel.cli.model_commands import run_models

    run_models()
