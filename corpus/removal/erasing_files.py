"""Taking removed material out of the home's files. Stopped half-way, it can be run again."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from django.db import transaction

from corpus import home
from corpus.models import Build, Job, Release, Shard, SourceFile
from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.errors import writing
from corpus.pipeline.release import folder
from corpus.pipeline.release.corrections import shard_without, table_without
from corpus.pipeline.release.formats import export
from corpus.pipeline.release.manifest import Manifest, TableEntry, Terms
from corpus.pipeline.release.paths import corrected_table_path
from corpus.releasing.manifests import shard_entry
from corpus.releasing.side_tables import stored_tables
from corpus.removal import erasing_uploads
from corpus.removal.extent import Extent, clip_ids_in
from corpus.tallies.of_releases import count_shards, retally_release


def erase(extent: Extent, releases: Iterable[Release]) -> None:
    """`releases` are those that held any of it."""
    with writing(home.folder()):
        for shard in extent.shards:
            _correct_shard(shard, extent)
        for release in releases:
            _correct_release(release, extent)

        erasing_uploads.erase()
        _clear_shards(extent)
        _clear_tables(extent)
        _clear_cache()


def _correct_shard(shard: Shard, extent: Extent) -> None:
    """One that is in no release can be cut again, and one that is damaged cannot be corrected."""
    import pyarrow as pa

    source, draft = _successor(shard.file), home.subfolder("shards") / "corrected.draft"
    left = None
    if shard.releases.exists() and source.exists():
        with suppress(pa.ArrowException):
            left = shard_without(source, draft, extent.holds_clip)
    if not (left and left.clips):
        shard.delete()
        draft.unlink(missing_ok=True)
        return

    before = shard.sha256
    shard.recording_keys = sorted({clip.split("_")[0] for clip in clip_ids_in(draft) or ()})
    shard.sha256, shard.clips, shard.ms = checksum(draft), left.clips, left.ms
    shard.inputs = digest(shard.inputs, shard.sha256)
    shard.size, shard.mtime_ns = draft.stat().st_size, draft.stat().st_mtime_ns
    draft.replace(shard.file)
    shard.file.with_name(f"{before}.corrected").write_text(shard.file.name)
    with transaction.atomic():
        shard.parts.all().delete()
        shard.save()


def _successor(file: Path) -> Path:
    """A restored database may name a shard that a removal has replaced since."""
    while not file.exists() and file.with_suffix(".corrected").exists():
        file = file.with_name(file.with_suffix(".corrected").read_text())
    return file


def _correct_release(release: Release, extent: Extent) -> None:
    """It keeps its version. What is made from it for downloads is made again when asked for."""
    shards = list(release.shards.order_by("subset", "language", "split", "sha256"))
    manifest = msgspec.convert(release.manifest, Manifest)
    tables = _corrected_tables(manifest, extent)

    codes = {shard.language for shard in shards}
    manifest = msgspec.structs.replace(
        manifest,
        shards=tuple(map(shard_entry, shards)),
        tables=tuple(tables),
        languages=tuple(one for one in manifest.languages if one.code in codes),
        collections=tuple(_terms_left(manifest, shards, release, extent)),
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


def _terms_left(
    manifest: Manifest, shards: Sequence[Shard], release: Release, extent: Extent
) -> Iterator[Terms]:
    """Without the terms and permanent ids that only removed clips had."""
    import pyarrow.parquet as pq

    collections = {recording.session.collection_id for recording in extent.recordings}
    neighbours = release.archive.recordings.filter(session__collection__in=collections)
    keys, names = (
        set(neighbours.values_list("key", flat=True)),
        {one.session.collection.public_name for one in extent.recordings},
    )
    removed_ids = {recording.permanent_id for recording in extent.recordings}

    left: dict[tuple[str, ...], set[str]] = defaultdict(set)
    columns = ["collection", "licence", "access", "steward", "permanent_id"]
    for shard in shards:
        if shard.file.exists() and not keys.isdisjoint(shard.recording_keys):
            for *terms, permanent_id in zip(
                *pq.read_table(shard.file, columns=columns).to_pydict().values(), strict=True
            ):
                left[tuple(terms)].add(permanent_id)

    for one in manifest.collections:
        place = (one.collection, one.licence, one.access, one.steward)
        if one.collection not in names:
            yield one
        elif place in left:
            ids = [own for own in one.permanent_ids if own in left[place] or own not in removed_ids]
            yield msgspec.structs.replace(one, permanent_ids=tuple(ids))


def _corrected_tables(manifest: Manifest, extent: Extent) -> dict[TableEntry, Path]:
    stored = stored_tables([table.sha256 for table in manifest.tables])
    draft = home.subfolder("tables") / "corrected.draft"

    tables = {}
    for table in manifest.tables:
        if table.sha256 in stored and table_without(stored[table.sha256], draft, extent.holds_clip):
            sha256 = checksum(draft)
            path = draft.replace(draft.with_name(f"{sha256}.csv"))
            tables[TableEntry(corrected_table_path(table.path, sha256), sha256)] = path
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


def _clear_shards(extent: Extent) -> None:
    """Replaced ones, and what stopped jobs left. Others with no row may belong to a backup."""
    kept = {f"{sha256}.parquet" for sha256 in Shard.objects.values_list("sha256", flat=True)}
    cutting = Job.objects.filter(state=Job.State.RUNNING, kind="cut").values_list("pk", flat=True)
    in_use = tuple(f"job-{pk}-" for pk in cutting)

    for path in home.subfolder("shards").iterdir():
        if (
            path.name not in kept
            and path.suffix != ".corrected"
            and not path.name.startswith(in_use)
        ):
            ids = clip_ids_in(path)
            if ids is None or any(map(extent.holds_clip, ids)):
                path.unlink(missing_ok=True)


def _clear_tables(extent: Extent) -> None:
    """A table that a build was still writing goes too, since one of words holds text."""
    for path in home.subfolder("tables").glob("*.partial"):
        path.unlink(missing_ok=True)

    for path in home.subfolder("tables").glob("*.csv"):
        with path.open(encoding="utf-8") as table:
            clips = (line.partition(",")[0] for line in table if "_" in line.partition(",")[0])
            is_affected = any(map(extent.holds_clip, clips))
        if is_affected:
            path.unlink()


def _clear_cache() -> None:
    """Whatever is not of a file that is wholly unaffected, such as an earlier state of one."""
    files = SourceFile.objects.filter(rendition__isnull=False).values_list("digest", "removed")
    marked = {digest for digest, removed in files if removed}
    kept = {digest for digest, _ in files} - marked
    for path in home.subfolder("cache").iterdir():
        if path.is_file() and path.name.partition(".")[0] not in kept:
            path.unlink(missing_ok=True)
