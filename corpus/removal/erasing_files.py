"""Taking removed material out of the home's files. Stopped half-way, it can be run again."""

import math
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec
from django.db import transaction

from corpus import home
from corpus.manifests import shard_entry
from corpus.models import Build, Job, Release, Shard, SourceFile
from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.errors import writing
from corpus.pipeline.release import folder
from corpus.pipeline.release.corrections import shard_without, table_without
from corpus.pipeline.release.formats import export
from corpus.pipeline.release.manifest import Manifest, TableEntry
from corpus.removal import erasing_uploads
from corpus.removal.extent import Extent
from corpus.side_tables import stored_tables
from corpus.tallies.of_releases import count_shards, retally_release


def erase(extent: Extent, releases: Collection[Release]) -> None:
    """`releases` are those that held any of it."""
    with writing(home.folder()):
        for shard in extent.shards:
            _correct_shard(shard, extent)
        for release in releases:
            _correct_release(release, extent)

        erasing_uploads.erase()
        _clear_shards()
        _clear_tables()
        _clear_cache()


def _correct_shard(shard: Shard, extent: Extent) -> None:
    """One that is in no release can be cut again."""
    import pyarrow.parquet as pq

    draft = home.subfolder("shards") / "corrected.draft"
    left = shard_without(shard.file, draft, extent.holds_clip) if shard.releases.exists() else None
    if not (left and left.clips):
        shard.delete()
        draft.unlink(missing_ok=True)
        return

    ids = pq.read_table(draft, columns=["id"])["id"].to_pylist()
    shard.recording_keys = sorted({clip.split("_")[0] for clip in ids})
    shard.sha256, shard.clips, shard.ms = checksum(draft), left.clips, left.ms
    shard.inputs = digest(shard.inputs, shard.sha256)
    shard.size, shard.mtime_ns = draft.stat().st_size, draft.stat().st_mtime_ns
    draft.replace(shard.file)
    with transaction.atomic():
        shard.parts.all().delete()
        shard.save()


def _correct_release(release: Release, extent: Extent) -> None:
    """It keeps its version. What is made from it for downloads is made again when asked for."""
    shards = list(release.shards.order_by("subset", "language", "split", "sha256"))
    manifest = msgspec.convert(release.manifest, Manifest)
    tables = _corrected_tables(manifest, extent)

    keys, codes = (
        {key for shard in shards for key in shard.recording_keys},
        {one.language for one in shards},
    )
    names = release.archive.recordings.values_list("key", "session__collection__public_name")
    emptied = {name for key, name in names if key in extent.spans} - {
        name for key, name in names if key in keys
    }
    manifest = msgspec.structs.replace(
        manifest,
        shards=tuple(map(shard_entry, shards)),
        tables=tuple(tables),
        languages=tuple(one for one in manifest.languages if one.code in codes),
        collections=tuple(one for one in manifest.collections if one.collection not in emptied),
    )

    count_shards(release.archive, [shard for shard in shards if shard.file.exists()])
    with transaction.atomic():
        plain = msgspec.json.decode(msgspec.json.encode(manifest))
        Release.objects.filter(pk=release.pk).update(manifest=plain)
        retally_release(release)

    if (exports := home.folder() / "exports" / str(release.pk)).exists():
        shutil.rmtree(exports)
    stored = {shard.sha256: shard.file for shard in shards} | {
        one.sha256: path for one, path in tables.items()
    }
    for out in _folders_in_home(release):
        written = folder.read_manifest(out)
        if written and shards:
            export(written.data_format, out, manifest, stored)
        else:
            folder.clear(out)


def _corrected_tables(manifest: Manifest, extent: Extent) -> dict[TableEntry, Path]:
    stored = stored_tables([table.sha256 for table in manifest.tables])
    draft = home.subfolder("tables") / "corrected.draft"

    tables = {}
    for table in manifest.tables:
        if table.sha256 in stored and table_without(stored[table.sha256], draft, extent.holds_clip):
            sha256, language = checksum(draft), Path(table.path).stem.rpartition("-")[0]
            path = draft.replace(draft.with_name(f"{sha256}.csv"))
            tables[TableEntry(folder.table_path(language, sha256), sha256)] = path
    draft.unlink(missing_ok=True)
    return tables


def _folders_in_home(release: Release) -> list[Path]:
    """Those that it was the last to be written to, such as the demo's."""
    written = Build.objects.filter(archive=release.archive_id, release__isnull=False).order_by("pk")
    rows = written.values_list("order__out", "archive__out", "release")
    last = {Path(main if out is None else out): pk for out, main, pk in rows}
    return [
        out
        for out, pk in last.items()
        if pk == release.pk and out.is_relative_to(home.folder()) and folder.read_manifest(out)
    ]


@transaction.atomic
def _clear_shards() -> None:
    """The replaced ones, and what stopped jobs left. A running job's own may have no row yet."""
    kept = {f"{sha256}.parquet" for sha256 in Shard.objects.values_list("sha256", flat=True)}
    cutting = Job.objects.filter(state=Job.State.RUNNING, kind="cut")
    since = min((job.started_at.timestamp() for job in cutting if job.started_at), default=math.inf)
    for path in home.subfolder("shards").iterdir():
        with suppress(FileNotFoundError):
            if path.name not in kept and path.stat().st_mtime < since:
                path.unlink()


def _clear_tables() -> None:
    """The next build makes its own again."""
    if Job.objects.filter(state=Job.State.RUNNING, kind="publish").exists():
        return  # they hold only ids and decibels, and the one being published has no row yet

    listed = Release.objects.values_list("manifest__tables", flat=True)
    kept = stored_tables({table["sha256"] for tables in listed for table in tables or ()})
    for path in {*home.subfolder("tables").iterdir()} - {*kept.values()}:
        path.unlink(missing_ok=True)


def _clear_cache() -> None:
    """Whatever is not of a file that is wholly unaffected, such as an earlier state of one."""
    files = SourceFile.objects.filter(rendition__isnull=False).values_list("digest", "removed")
    marked = {digest for digest, removed in files if removed}
    kept = {digest for digest, _ in files} - marked
    for path in home.subfolder("cache").iterdir():
        if path.is_file() and path.name.partition(".")[0] not in kept:
            path.unlink(missing_ok=True)
