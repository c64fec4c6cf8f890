"""`tiercel remove`: preview, uphold, erase, and print the receipt."""

import sys

import click

from corpus.pipeline.wording import clock, counted, moment
from corpus.removal import ledger, upholding
from corpus.removal.finishing import finish
from corpus.removal.naming import Named
from corpus.removal.receipts import Receipt
from tiercel.cli.terminal import say

_MOST_LISTED = 40


def run_remove(named: Named, reason: str, is_dry_run: bool, is_sure: bool) -> None:
    holds = named.holds()
    preview = upholding.preview(holds)

    archives = {recording.archive_id for recording, _ in preview.recordings}
    say(f"To be removed: {_amount(preview.receipt)}", bold=True)
    for recording, spans in preview.recordings[:_MOST_LISTED]:
        stretches = "".join(f", from {moment(start)} to {moment(end)}" for start, end in spans)
        archive = f" in {recording.file.archive.name}" if len(archives) > 1 else ""
        say(f"  {recording.file.path}{archive}{stretches}")
    if len(preview.recordings) > _MOST_LISTED:
        say(f"  … and {len(preview.recordings) - _MOST_LISTED:,} more")

    if preview.receipt.models:
        say(f"To be withdrawn and deleted: {_models(preview.receipt)}")

    if is_dry_run:
        _print_out_of_reach(preview.receipt)
        return
    if sys.stdin and sys.stdin.isatty() and not is_sure:
        click.confirm("This cannot be undone. Remove it?", abort=True)

    removal = upholding.uphold(holds, reason, author=None, by_job=False)
    finish()

    receipt = upholding.receipt_of(removal)
    say(f"\nReceipt {removal.key}, {removal.made_at:%Y-%m-%d %H:%M} UTC", bold=True)
    say(f"Removed, with any copies that were found: {_amount(receipt)}")
    say(f"Corrected: {counted(len(receipt.releases), 'stored release')}")
    if receipt.models:
        say(f"Withdrawn: {_models(receipt)}")
    _print_out_of_reach(receipt)
    if not ledger.imprinted().issuperset(one.file.digest for one, _ in preview.recordings):
        say("Some of it could not be heard, so copies will be looked for when it can.", bold=True)


def _amount(receipt: Receipt) -> str:
    recordings, segments = (
        counted(receipt.recordings, "recording"),
        counted(receipt.segments, "segment"),
    )
    clips = counted(receipt.released_clips, "released clip")
    return f"{clock(receipt.ms)} of {recordings}, with {segments} and {clips}"


def _models(receipt: Receipt) -> str:
    runs = ", ".join(f"run {number}" for number in receipt.models)
    return f"{counted(len(receipt.models), 'model')} that learnt from it ({runs})"


def _print_out_of_reach(receipt: Receipt) -> None:
    places = {
        "In your archive, which Tiercel never changes": receipt.archive_files,
        "Release folders, until you build into them again": receipt.release_folders,
        "Copies of models that learnt from it. Delete them": receipt.model_folders,
        "Outside backups. Restoring one here does not undo the removal": receipt.outside_backups,
    }
    say("\nOut of Tiercel's reach", bold=True)
    for heading, paths in places.items():
        if paths:
            say(f"{heading}:")
        for path in paths:
            say(f"  {path}")

    if receipt.has_database_log:
        say("PostgreSQL's write-ahead log, until the server reuses it, and any copy of that log.")
    if receipt.released_clips:
        say("Copies that others downloaded. Give them what `tiercel removal-list` prints.")
