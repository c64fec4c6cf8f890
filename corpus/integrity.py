"""`tiercel check`. Each check is a function that yields a sentence for each fault that it finds."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from django.db import connection
from django.db.models import F, Sum
from django.utils.module_loading import import_string

from corpus import higher_apps, home
from corpus.catalogue import drives
from corpus.models import Archive, Collection, Recording, Release, Shard, SourceFile
from corpus.pipeline.digests import file_digest
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import unreadable
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release import paths
from corpus.pipeline.release.verifying import fault_of, verify
from corpus.removal import ledger
from corpus.removal.extent import Extent
from corpus.tallies.recount import miscounts

_MOST_SHOWN = 20


@dataclass(frozen=True)
class Check:
    title: str
    faults: Callable[[], Iterable[str]]
    is_slow: bool = False


def database_is_whole() -> Iterator[str]:
    """PostgreSQL enforces its references, and finds damaged pages as it reads them."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA integrity_check")
            yield from (finding for [finding] in cursor.fetchall() if finding != "ok")

            cursor.execute("PRAGMA foreign_key_check")
            for table, row, parent, _ in cursor.fetchall():
                yield f"Row {row} of {table} refers to a row of {parent} that is not there."


def settings_can_be_read() -> Iterator[str]:
    try:
        home.settings()
    except Refusal as refusal:
        yield str(refusal)


def every_second_is_accounted_for() -> Iterator[str]:
    built = Recording.objects.filter(segmented=F("inputs"))
    summed = built.exclude(exclusion__in=[Reason.GONE, Reason.DAMAGED]).annotate(
        ms=Sum("totals__ms", default=0)
    )
    wrong = summed.exclude(ms=F("duration_ms")).values_list("file__path", "ms", "duration_ms")
    for path, ms, duration_ms in wrong:
        yield f"{path} lasts {duration_ms} ms, but its totals come to {ms} ms."


def statistics_equal_a_recount() -> Iterator[str]:
    for collection in Collection.objects.order_by("pk"):
        yield from (f"{collection.name}: {fault}" for fault in miscounts(collection))


def nothing_removed_is_stored() -> Iterator[str]:
    extent = Extent.named_in(ledger.tombstones())
    for recording in extent.recordings:
        if extent.segments_of(recording).exists():
            yield f"{recording.file.path} has segments that were removed."
    yield from (f"{shard.file} holds clips that were removed." for shard in extent.shards)


def drives_are_connected() -> Iterator[str]:
    for archive in Archive.objects.order_by("pk"):
        yield from drives.disconnected(archive).values()


def files_are_as_scanned() -> Iterator[str]:
    return _examine_sources(SourceFile.unchanged_path)


def files_have_their_digests() -> Iterator[str]:
    def compare(file: SourceFile) -> None:
        if file.digest and file_digest(file.confined_path()) != file.digest:
            raise BadFile("Its content has changed since it was read.")

    return _examine_sources(compare)


def stored_releases_are_whole() -> Iterator[str]:
    released = Shard.objects.filter(pk__in=Release.shards.through.objects.values("shard"))
    for shard in released.defer("recording_keys").order_by("pk"):
        if fault := fault_of(shard.file.parent.resolve(), shard.file.name, shard.sha256):
            yield f"{shard.file} {fault}."


def release_folders_are_whole() -> Iterator[str]:
    """One that has been taken away is no fault."""
    written = Release.objects.values_list("folders", "archive__out")
    for out in sorted({Path(one) for folders, main in written for one in (*folders, main) if one}):
        if (out / paths.MANIFEST).exists() or any(out.glob("data/*/*/*")):
            try:
                yield from (f"{out / fault.path} {fault.what}." for fault in verify(out))
            except Refusal as refusal:
                yield str(refusal)


CHECKS = [
    Check("The database", database_is_whole),
    Check("The settings", settings_can_be_read),
    Check("Every second is accounted for", every_second_is_accounted_for),
    Check("Statistics, by a recount", statistics_equal_a_recount, is_slow=True),
    Check("Removals", nothing_removed_is_stored),
    Check("Archive drives", drives_are_connected),
    Check("Archive files, by size and time", files_are_as_scanned),
    Check("Archive files, by content", files_have_their_digests, is_slow=True),
    Check("Stored releases", stored_releases_are_whole, is_slow=True),
    Check("Release folders", release_folders_are_whole, is_slow=True),
]


def examine(quick: bool = False) -> Iterator[tuple[str, list[str]]]:
    """Each check's title, with its first faults."""
    added = [Check(title, import_string(name), slow) for title, name, slow in higher_apps.CHECKS]
    for check in (*CHECKS, *added):
        if not (quick and check.is_slow):
            faults = iter(check.faults())
            shown = list(islice(faults, _MOST_SHOWN))
            more = sum(1 for _ in faults)
            yield check.title, [*shown, f"And {more} more."] if more else shown


def _examine_sources(examine_one: Callable[[SourceFile], object]) -> Iterator[str]:
    """But not those on a drive that is away, nor those already known to be bad."""
    for archive in Archive.objects.order_by("pk"):
        away = drives.disconnected(archive)
        files = archive.files.filter(is_present=True, fault="").defer("facts").order_by("path")
        for file in files:
            if away.keys().isdisjoint(drives.folders_above(file.path)):
                try:
                    examine_one(file)
                except (BadFile, OSError) as error:
                    cause = unreadable(error) if isinstance(error, OSError) else error
                    yield f"{file.place}: {cause}"
