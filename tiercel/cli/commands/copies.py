"""Looking after a downloaded release, with no database."""

import sys
from pathlib import Path

import click

from corpus.pipeline.wording import clock, counted
from tiercel.cli.terminal import say

commands = click.Group()

_MOST_NAMED = 10
_release = click.argument("release", type=click.Path(exists=True, file_okay=False, path_type=Path))


@commands.command()
@_release
def verify(release: Path) -> None:
    """Check each file of the release folder RELEASE against its checksum."""
    from corpus.pipeline.release import verifying

    faults = verifying.verify(release)
    for fault in faults:
        say(f"{fault.path} {fault.what}.")

    say(f"{counted(len(faults), 'fault')}." if faults else "Every file matches its checksum.")
    sys.exit(1 if faults else 0)


@commands.command("apply-removals")
@_release
@click.argument(
    "removals", metavar="LIST", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
def apply_removals(release: Path, removals: Path) -> None:
    """Take the clips that the removal list LIST names out of the release folder RELEASE.

    It works on any format, in place. If it is stopped, run it again.
    """
    from corpus.pipeline.release import removing
    from corpus.pipeline.release.removal_list import read_list

    outcome = removing.apply_removals(release, read_list(removals))
    for clip_id in sorted(outcome.removed):
        say(f"Removed {clip_id}")

    if outcome.removed:
        length = clock(sum(outcome.removed.values()))
        say(f"Removed {counted(len(outcome.removed), 'clip')} ({length}).", bold=True)
        say("Delete what you made from them too, such as features and the cache of `datasets`.")
    else:
        say("This copy holds none of the clips on the list.", bold=True)

    _name("Deleted, as left from an earlier release:", outcome.leftovers)
    _name("Not in this copy. If you fetch them, apply the list again:", outcome.missing)
    _name("Not part of the release, so not checked:", outcome.users_files)


def _name(heading: str, paths: list[str]) -> None:
    if paths:
        say(f"\n{heading}")
    for path in paths[:_MOST_NAMED]:
        say(f"  {path}")
    if len(paths) > _MOST_NAMED:
        say(f"  and {len(paths) - _MOST_NAMED:,} more")
