"""Training recognisers, and scoring them."""

from pathlib import Path
from typing import Any

import click

commands = click.Group()

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
_languages = click.option(
    "--language",
    "languages",
    multiple=True,
    metavar="LANGUAGE",
    help="A code or name. Repeat it for more.  [default: all that are labelled]",
)


@commands.group()
def train() -> None:
    """Train a recogniser on a release, and score it or any other."""


@train.command()
@click.argument("release")
@click.option(
    "--model",
    required=True,
    help="A Whisper or CTC model: its name on the Hugging Face hub, its folder, or run:NUMBER.",
)
@_languages
@click.option("--epochs", metavar="N", help="[default: 25 for Whisper, 50 for CTC]")
@click.option("--steps", metavar="N", help="In place of epochs.")
@click.option("--batch-size", metavar="N", help="Clips in a step.  [default: 32]")
@click.option("--learning-rate", metavar="RATE", help="At its peak.  [default: 1e-5]")
@click.option("--frozen-layers", metavar="N", help="The encoder's lowest layers stay as they are.")
@click.option("--seed", metavar="N", help="[default: 0]")
@click.option("--threads", metavar="N", help="[default: one for each core]")
@click.option(
    "--set", "others", multiple=True, metavar="NAME=VALUE", help="Any other setting. Repeat it."
)
@click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"]),
    default="auto",
    show_default=True,
    help="auto takes the GPUs if there are any.",
)
@click.option(
    "--save-every",
    type=click.FloatRange(0, 40, min_open=True),
    default=10,
    show_default=True,
    metavar="MINUTES",
    help="A crash loses at most this much training.",
)
@click.option("--name", default="", help="What pages call the run.")
@click.option("--out", type=click.Path(path_type=Path), help="Also copy the model to this folder.")
@click.option("--removal-list", type=_FILE, help="That of the archive which RELEASE came from.")
@click.option("--restart", is_flag=True, help="Start a new run, even if one is unfinished.")
@_json
def asr(**options: Any) -> None:
    """Fine-tune a speech recogniser on RELEASE, and score it before and after.

    RELEASE is a release's folder, or its name or number in this home. After Ctrl-C or a crash, the
    same command goes on from where it was.
    """
    from tiercel.cli.train_command import Request, run_training

    named = ("epochs", "steps", "batch_size", "learning_rate", "frozen_layers", "seed", "threads")
    settings = dict(pair.partition("=")[::2] for pair in options.pop("others"))
    settings |= {name: value for name in named if (value := options.pop(name)) is not None}
    run_training(Request(settings=settings, **options))
