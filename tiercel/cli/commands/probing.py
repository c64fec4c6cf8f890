"""Probing speech encoders."""

from typing import Any

import click

from tiercel.cli.commands import run_options

commands = click.Group()


@commands.command()
@click.argument("release")
@click.option(
    "--encoder",
    "encoders",
    multiple=True,
    required=True,
    metavar="NAME",
    help="Its name on the Hugging Face hub, its folder, run:NUMBER or filterbank. Repeat it.",
)
@click.option("--size", default="10min", show_default=True, help="Of each language: 10min or 1h.")
@click.option(
    "--task",
    "tasks",
    multiple=True,
    metavar="TASK",
    help="monolingual, multilingual, language-id or joint. Repeat it.  [default: all]",
)
@run_options.languages
@click.option("--steps", metavar="N", help="For each network.  [default: the benchmark's]")
@click.option("--batch-size", metavar="N", help="Clips in a step.  [default: 32]")
@click.option("--learning-rate", metavar="RATE", help="[default: 1e-4]")
@run_options.of_a_run
@click.option("--restart", is_flag=True, help="Start new probes, even if there are such already.")
@run_options.as_json
def probe(**given: Any) -> None:
    """Compare frozen speech encoders on RELEASE, by the tasks of ML-SUPERB.

    The filterbank baseline is added, and a probe that has been made already is reused. After Ctrl-C
    or a crash, the same command goes on from where it was.
    """
    from tiercel.cli.runners.probe import Request, run_probes

    settings = run_options.settings_in(given, "steps", "batch_size", "learning_rate")
    run_probes(Request(settings=settings, **given))
