"""Machine transcriptions: as drafts for people, and as pseudo-labels for a model."""

from pathlib import Path

import click

from corpus.pipeline.pseudo_labels import PERCENTS
from tiercel.cli.commands.training import train

commands = click.Group()

_NUMBER = click.IntRange(1, 2**31 - 1)

_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
_set = click.option(
    "--set",
    "changes",
    multiple=True,
    metavar="NAME=VALUE",
    callback=lambda _context, _option, pairs: dict(pair.partition("=")[::2] for pair in pairs),
    help="A training setting to change. Repeat it.",
)


@commands.command()
@click.argument("language")
@click.option("--model", default="", help="To train.  [default: one that suits this machine]")
@_set
@click.option("--run", type=_NUMBER, help="Only draft, with this run's model.")
@click.option("--out", type=click.Path(path_type=Path), help="Write ELAN files into this folder.")
@_json
def draft(
    language: str,
    model: str,
    changes: dict[str, str],
    run: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Draft transcriptions of LANGUAGE's untranscribed speech, for people to correct.

    It brings the release up to date, trains a model unless one is current, and drafts. After
    Ctrl-C or a crash, the same command goes on from where it was.
    """
    from tiercel.cli.runners.draft import run_drafting

    if run and (model or changes):
        raise click.UsageError("--run trains nothing, so it takes neither --model nor --set.")
    run_drafting(language, model, changes, run, out, as_json)


@train.command("pseudo-labels")
@click.argument("run", type=_NUMBER)
@click.option(
    "--keep",
    "percents",
    type=click.IntRange(1, 100),
    multiple=True,
    default=PERCENTS,
    metavar="PERCENT",
    help="Of each language's clips, the surest first. Repeat it.  [default: 25, 50, 75 and 100]",
)
@click.option("--continue", "is_continued", is_flag=True, help="Go on from RUN's weights.")
@_set
@_json
def pseudo_labels(
    run: int, percents: tuple[int, ...], is_continued: bool, changes: dict[str, str], as_json: bool
) -> None:
    """Retrain RUN with its own transcriptions of unlabelled clips, and compare the error rates."""
    from tiercel.cli.runners.draft import run_trial

    run_trial(run, percents, changes, is_continued, as_json)
