"""The `tiercel` command."""

import io
import sys
from typing import Any

import click

from corpus.pipeline.discovery import modules_in
from corpus.pipeline.errors import Refusal
from corpus.storage import outage, storage_failure
from tiercel.cli import commands

# In order of use. A command that is not named here is listed under the last heading.
_SECTIONS = {
    "Build and review": ("demo", "build", "serve", "tiers", "diarize"),
    "Releases and removals": ("verify", "remove", "removal-list", "apply-removals"),
    "Experiments": ("train", "draft", "probe", "synthesis"),
    "Upkeep": ("backup", "restore", "check", "admin", "token", "models"),
}
_LONGEST_SUMMARY = 200  # characters


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        others = sorted(set(self.commands).difference(*_SECTIONS.values()))
        width = max(map(len, self.commands))

        for heading, names in {**_SECTIONS, "On a server": others}.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].short_help or "") for name in names]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal
        except Exception as error:
            if message := storage_failure(error) or outage(error):
                raise click.ClickException(message) from error
            raise


def _as_we_spell_it(word: str) -> str:
    """Of a command, an option's name, or one of its choices."""
    return word.lower().replace("labeled", "labelled")


def _summarise(command: click.Command) -> None:
    """Its whole first sentence, which click would cut off at the end of the line."""
    command.short_help = command.get_short_help_str(_LONGEST_SUMMARY)
    for own in getattr(command, "commands", {}).values():
        _summarise(own)


@click.group(
    cls=_Commands,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": _as_we_spell_it,
    },
)
@click.version_option(package_name="tiercel")
def main() -> None:
    """Turn a folder of ELAN files and recordings into a checked speech corpus.

    To look around, run `tiercel demo`. For your own archive, run `tiercel build FOLDER --out DIR`,
    then `tiercel serve`.

    Tiercel keeps its database in the folder named by TIERCEL_HOME, or else in your user data
    folder. It never writes in your archive.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


for _module in modules_in(commands.__name__):
    main.commands.update(getattr(_module, "commands", click.Group()).commands)
_summarise(main)
