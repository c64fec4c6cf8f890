"""Options of the commands that start a run."""

from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command")

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
languages = click.option(
    "--language",
    "languages",
    multiple=True,
    metavar="LANGUAGE",
    help="A code or name. Repeat it for more.  [default: all that are labelled]",
)
_OF_A_RUN: list[Any] = [
    click.option("--seed", metavar="N", help="[default: 0]"),
    click.option("--threads", metavar="N", help="[default: one for each core]"),
    click.option(
        "--set", "others", multiple=True, metavar="NAME=VALUE", help="Any other setting. Repeat it."
    ),
    click.option(
        "--device",
        type=click.Choice(["auto", "cpu", "cuda"]),
        default="auto",
        show_default=True,
        help="auto takes the GPUs if there are any.",
    ),
    click.option(
        "--save-every",
        type=click.FloatRange(0, 40, min_open=True),
        default=10,
        show_default=True,
        metavar="MINUTES",
        help="A crash loses at most this much training.",
    ),
    click.option("--removal-list", type=FILE, help="That of the archive which RELEASE came from."),
]


def of_a_run(command: Command) -> Command:
    for option in reversed(_OF_A_RUN):
        command = option(command)
    return command


def settings_in(given: dict[str, Any], *named: str) -> dict[str, str]:
    """Take the settings out of a command's options: those `named`, and those that any run has."""
    settings = dict(pair.partition("=")[::2] for pair in given.pop("others"))
    own = {name: given.pop(name) for name in (*named, "seed", "threads")}
    return settings | {name: value for name, value in own.items() if value is not None}
