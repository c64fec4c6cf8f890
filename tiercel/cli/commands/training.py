"""Training recognisers, and scoring them."""

from pathlib import Path
from typing import Any

import click

from tiercel.cli.commands import run_options
from tiercel.startup import open_home

commands = click.Group()

_NUMBER = click.IntRange(1, 2**31 - 1)

_set_name = click.option("--name", default="", help="An outside set's.  [default: its folder's]")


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
@run_options.languages
@click.option("--epochs", metavar="N", help="[default: 25 for Whisper, 50 for CTC]")
@click.option("--steps", metavar="N", help="In place of epochs.")
@click.option("--batch-size", metavar="N", help="Clips in a step.  [default: 32]")
@click.option("--learning-rate", metavar="RATE", help="At its peak.  [default: 1e-5]")
@click.option("--frozen-layers", metavar="N", help="The encoder's lowest layers stay as they are.")
@run_options.of_a_run
@click.option("--name", default="", help="What pages call the run.")
@click.option("--out", type=click.Path(path_type=Path), help="Also copy the model to this folder.")
@click.option("--restart", is_flag=True, help="Start a new run, even if one is unfinished.")
@run_options.as_json
def asr(**options: Any) -> None:
    """Fine-tune a speech recogniser on RELEASE, and score it before and after.

    RELEASE is a release's folder, or its name or number in this home. After Ctrl-C or a crash, the
    same command goes on from where it was.
    """
    from tiercel.cli.runners.train import Request, run_training

    named = ("epochs", "steps", "batch_size", "learning_rate", "frozen_layers")
    settings = run_options.settings_in(options, *named)
    run_training(Request(settings=settings, **options))


@train.command()
@click.argument("run", type=_NUMBER, required=False)
@run_options.as_json
def show(run: int | None, as_json: bool) -> None:
    """List the runs, or show one with its scores."""
    open_home()

    from tiercel.cli.runners import runs as run_commands

    run_commands.show(run, as_json)


@train.command()
@click.argument("release")
@run_options.languages
def clips(release: str, languages: tuple[str, ...]) -> None:
    """Print as CSV the clips of RELEASE that are tested on, for another system to transcribe."""
    open_home()

    from tiercel.cli.runners import runs as run_commands

    run_commands.print_clips(release, languages)


@train.command()
@click.argument("test_set")
@click.argument("hypotheses", type=run_options.FILE)
@click.option("--system", default="", help="What pages call it.  [default: the file's name]")
@_set_name
@run_options.languages
@run_options.as_json
def score(
    test_set: str,
    hypotheses: Path,
    system: str,
    name: str,
    languages: tuple[str, ...],
    as_json: bool,
) -> None:
    """Score what any system wrote. It needs no `ml` extra.

    TEST_SET is a release, or an outside set's folder or list. HYPOTHESES has a clip's id and its
    text on each line, as CSV, TSV, JSON or Kaldi text.
    """
    open_home()

    from tiercel.cli.runners import runs as run_commands

    run_commands.score(test_set, hypotheses, system, name, languages, as_json)


@train.command("test")
@click.argument("run", type=_NUMBER)
@click.argument("test_set", type=click.Path(exists=True, path_type=Path))
@_set_name
@click.option("--language", default="", help="The code for lines that name none.")
@run_options.as_json
def try_outside(run: int, test_set: Path, name: str, language: str, as_json: bool) -> None:
    """Test a run's model on an outside set: a folder of sound and text, or a list of them."""
    from tiercel.cli.runners.train import run_test

    run_test(run, test_set, name, language, as_json)


@train.command()
@click.argument("runs", type=_NUMBER, nargs=-1, required=True)
@run_options.as_json
def compare(runs: tuple[int, ...], as_json: bool) -> None:
    """Set runs side by side, on the clips that all of them were tested on."""
    open_home()

    from tiercel.cli.runners import runs as run_commands

    run_commands.compare(runs, as_json)


@train.command()
@click.argument("run", type=_NUMBER)
@click.argument("out", type=click.Path(path_type=Path))
def export(run: int, out: Path) -> None:
    """Copy a run's model, with its card, into a new folder."""
    open_home()

    from tiercel.cli.runners import runs as run_commands

    run_commands.export(run, out)


@train.command()
@click.argument("run", type=_NUMBER)
@click.option("--keep-scores", is_flag=True, help="Delete only its model.")
def delete(run: int, keep_scores: bool) -> None:
    """Delete a run with its model and scores."""
    open_home()

    from tiercel.cli.runners import runs as run_commands

    run_commands.delete(run, keep_scores)


@train.command("apply-removals")
@click.argument("removal_list", type=run_options.FILE)
def apply_removals(removal_list: Path) -> None:
    """Apply another archive's removal list to the runs in this home, now and from now on."""
    open_home()

    from tiercel.cli.runners import runs as run_commands

    run_commands.apply_removals(removal_list)
