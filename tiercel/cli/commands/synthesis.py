"""Fine-tuning a speech synthesiser, and scoring any."""

from pathlib import Path
from typing import Any

import click

from tiercel.cli.commands import run_options
from tiercel.startup import open_home

commands = click.Group()

_OUT = click.Path(path_type=Path)
_OF_A_SYSTEM: list[Any] = [
    run_options.languages,
    click.option("--name", default="", help="What pages call the system."),
    click.option(
        "--recogniser",
        default="",
        metavar="MODEL",
        help="For CER: a name on the hub, a folder or run:NUMBER.  [default: the latest run's]",
    ),
    click.option("--speaker-model", type=run_options.FILE, help="ONNX, in place of WeSpeaker's."),
    click.option("--utmos-model", type=run_options.FILE, help="Its weights, if you have them."),
    run_options.of_a_run,
    click.option("--restart", is_flag=True, help="Start a new run, even if one is unfinished."),
    run_options.as_json,
]


def _of_a_system(command: Any) -> Any:
    for option in reversed(_OF_A_SYSTEM):
        command = option(command)
    return command


@commands.group()
def synthesis() -> None:
    """Fine-tune a speech synthesiser on a release, and score it or any other."""


@synthesis.command()
@click.argument("release")
@click.option(
    "--model",
    default="",
    help="A name on the Hugging Face hub, a folder or run:NUMBER.  [default: k2-fsa/OmniVoice]",
)
@click.option("--epochs", metavar="N", help="[default: 50]")
@click.option("--steps", metavar="N", help="In place of epochs.")
@click.option("--learning-rate", metavar="RATE", help="At its peak.  [default: 1e-5]")
@click.option(
    "--pseudo-labels",
    "labeller",
    type=click.IntRange(1, 10**9 - 1),
    metavar="RUN",
    help="Also learn from the surest that this run has made.",
)
@_of_a_system
def train(model: str, labeller: int | None, **given: Any) -> None:
    """Fine-tune OmniVoice on RELEASE, have it speak the test prompts, and score it.

    RELEASE was built with `--preset synthesis`. After Ctrl-C or a crash, the same command goes on
    from where it was.
    """
    from tiercel.cli.runners.synthesis import Request, run_training

    settings = run_options.settings_in(given, "epochs", "steps", "learning_rate")
    run_training(Request(settings=settings, **given), model, labeller)


@synthesis.command()
@click.argument("release")
@click.argument("speech", type=click.Path(exists=True, path_type=Path), required=False)
@click.option("--model", default="", help="In place of SPEECH: OmniVoice as it is, or run:NUMBER.")
@click.option("--real", is_flag=True, help="In place of SPEECH: the real recordings.")
@_of_a_system
def score(speech: Path | None, model: str, real: bool, **given: Any) -> None:
    """Score a system on the test prompts of RELEASE.

    SPEECH is a folder or ZIP file, with a sound file for each prompt, named by its id.
    """
    from tiercel.cli.runners.synthesis import Request, run_scoring

    if sum(map(bool, (speech, model.strip(), real))) != 1:
        raise click.UsageError("Give one of SPEECH, --model and --real.")
    run_scoring(Request(settings=run_options.settings_in(given), **given), speech, model)


@synthesis.command()
@click.argument("release")
@click.argument("out", type=_OUT)
@run_options.languages
def prompts(release: str, out: Path, languages: tuple[str, ...]) -> None:
    """Write the test prompts of RELEASE into a new folder, for another system to speak."""
    open_home()

    from tiercel.cli.runners import synthesis as synthesis_command

    synthesis_command.write_out(release, out, languages, is_whole=False)


@synthesis.command()
@click.argument("release")
@click.argument("out", type=_OUT)
@run_options.languages
def subset(release: str, out: Path, languages: tuple[str, ...]) -> None:
    """Write RELEASE into a new folder, as the omnivoice package's own scripts read it."""
    open_home()

    from tiercel.cli.runners import synthesis as synthesis_command

    synthesis_command.write_out(release, out, languages, is_whole=True)


@synthesis.command()
@click.argument("run", type=click.IntRange(1, 2**31 - 1), required=False)
@run_options.as_json
def show(run: int | None, as_json: bool) -> None:
    """Show the scores of every system, or of one."""
    open_home()

    from tiercel.cli.runners import synthesis as synthesis_command

    synthesis_command.show(run, as_json)
