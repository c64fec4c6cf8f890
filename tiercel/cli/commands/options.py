"""Options that several commands take."""

import click

workers = click.option(
    "--workers",
    type=click.IntRange(1, 64),
    help="Worker processes.  [default: one for each core, up to 8]",
)
device = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"]),
    default="auto",
    show_default=True,
    help="Where diarization runs. auto takes a GPU if there is one.",
)
