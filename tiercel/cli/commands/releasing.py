"""Making releases."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from corpus.pipeline.release.formats import FORMATS, PARQUET
from corpus.pipeline.release.recipe import PRESETS, Recipe, checked, with_preset
from corpus.pipeline.subsets import LABELLED, SUBSETS
from experiments import extra
from tiercel.cli.commands import options

if TYPE_CHECKING:
    from corpus.pipeline.networks.runtime import Device

commands = click.Group()

Command = Callable[..., None]


def _names(noun: str, help: str) -> Callable[[Command], Command]:
    return click.option(f"--keep-{noun}", f"{noun}s", multiple=True, metavar="NAME", help=help)


@commands.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A new or empty folder, or an earlier release to bring up to date.  [required]",
)
@click.option("--language", default="", help="Name, ISO 639-3 code or glottocode.")
@click.option("--access", default="", help="open, user or subscriber. The last is never released.")
@click.option("--licence", "--license", default="", help="Such as 'CC BY-NC-SA 4.0'.")
@click.option(
    "--only",
    type=click.Choice(SUBSETS),
    help="Release only transcribed or only untranscribed speech. labelled is by far the quickest.",
)
@click.option(
    "--aligner",
    metavar="MODEL",
    help="Check transcripts against their sound, in this build and later ones. MODEL is a CTC "
    "checkpoint's name on the Hugging Face hub, its folder, `default` or `off`.",
)
@click.option(
    "--format",
    type=click.Choice(FORMATS),
    default=PARQUET,
    show_default=True,
    help="parquet is a Hugging Face dataset folder, and flac is sound files with a CSV.",
)
@_names("collection", "Release only this collection. Repeat it for more.")
@_names("language", "Release only this language, by code or name. Repeat it for more.")
@_names("domain", "Release only this domain. Repeat it for more.")
@click.option("--min-seconds", type=float, help="Leave out shorter clips.")
@click.option("--max-seconds", type=float, help="Leave out longer clips.")
@click.option(
    "--min-snr", type=float, metavar="DB", help="Keep clips with a signal-to-noise ratio over this."
)
@click.option(
    "--min-c50",
    type=float,
    metavar="DB",
    help="Keep clips with a C50 over this. More is less echo.",
)
@click.option(
    "--drop-worst",
    type=float,
    metavar="SHARE",
    help="Leave out this share of each language's transcripts, such as 0.10, by alignment.",
)
@click.option("--min-hours", type=float, help="Leave out languages with fewer hours than this.")
@click.option("--checked-only", is_flag=True, help="Keep only clips that a person accepted.")
@click.option("--speaker-disjoint", is_flag=True, help="Keep each known speaker to one split.")
@click.option(
    "--release-licence",
    "--release-license",
    default="",
    help="One for the whole release. It must fit every collection's.",
)
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    help="synthesis: clean, transcribed clips that have permission for voice synthesis.",
)
@click.option("--private", is_flag=True, help="Include closed material. Not for distribution.")
@click.option("--name", default="", help="Releases of one name are versions of each other.")
@click.option("--preview", is_flag=True, help="Only show the hours, and what would change.")
@click.option(
    "--new-splits", is_flag=True, help="Split all sessions afresh. Old test sets stop being valid."
)
@options.workers
@options.device
def build(
    folder: Path,
    out: Path | None,
    language: str,
    access: str,
    licence: str,
    aligner: str | None,
    release_licence: str,
    preset: str | None,
    preview: bool,
    new_splits: bool,
    workers: int | None,
    device: "Device",
    **wanted: Any,
) -> None:
    """Make a release of the archive in FOLDER, and say where every hour went.

    Only material with open or user access and a licence is released. --language, --access and
    --licence fill in only what the archive's metadata leaves empty, so give them every time.
    Run the same command again to pick up after a stop, or to take in changes and decisions.

    The options from --keep-collection to --name make a recipe, whose release stands beside the
    main one and needs a folder of its own.
    """
    from tiercel.cli.runners.build import Request, run_build, run_preview
    from tiercel.crew import Crew

    given = {name: value for name, value in wanted.items() if value is not None}
    recipe = checked(with_preset(Recipe(**given, licence=release_licence), preset or ""))
    if preview:
        return run_preview(folder, recipe)
    if not out:
        raise click.UsageError("Missing option '--out': the folder to write the release in.")

    defaults = {"language": language, "access": access, "licence": licence}
    has_use_for_gpu = recipe.only != LABELLED or extra.is_installed()
    crew = Crew(workers, device if has_use_for_gpu else "cpu")
    request = Request(folder, out, defaults, recipe, new_splits, aligner)
    sys.exit(0 if run_build(request, crew) else 1)
