"""The `tiercel` command."""

import io
import sys
from typing import Any

import click

from corpus.pipeline.discovery import modules_in
from corpus.pipeline.errors import Refusal
from corpus.storage import outage, storage_failure
from tiercel.cli import commands


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal
        except Exception as error:
            if message := storage_failure(error) or outage(error):
                raise click.ClickException(message) from error
            raise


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


for _module in modules_in(commands.__name__):
    main.commands.update(getattr(_module, "commands", click.Group()).commands)
