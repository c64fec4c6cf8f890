"""A release folder, in any format: knowing one, emptying one, and writing a Parquet one."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.release.formats import PARQUET
from corpus.pipeline.release.manifest import Manifest, ShardEntry, TableEntry
from corpus.pipeline.release.paths import LITTER, MANIFEST, STAGING, shard_path
from corpus.pipeline.release.update import updating

_MAX_MANIFEST_BYTES = 2**28  # that of 30,000 hours has about 50 MB


def manifest_as_written(out: Path) -> Manifest | None:
    """Its paths and checksums are those of the files in `out`."""
    file = out / MANIFEST
    try:
        if not file.is_file() or file.stat().st_size > _MAX_MANIFEST_BYTES:
            return None
        return msgspec.json.decode(file.read_bytes(), type=Manifest)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return None


def read_manifest(out: Path) -> Manifest | None:
    """The release that `out` holds. In every format, it names the stored Parquet shards.

    So its paths may not be in `out`. To check the folder's files, use `verifying.verify`.
    """
    manifest = manifest_as_written(out)
    return manifest and replace(manifest, shards=tuple(map(_as_stored, manifest.shards)), files=())


def check_writable(out: Path) -> None:
    """Refuse anything but a new or empty folder, or one that Tiercel wrote."""
    with writing(out):
        if out.exists() and not out.is_dir():
            raise Refusal(f"{out} is a file. Choose a folder for the release.")

        names = {path.name for path in out.iterdir()} - LITTER if out.exists() else set()
        if names and STAGING not in names and not manifest_as_written(out):
            raise Refusal(
                f"{out} holds files and is not a Tiercel release, so nothing was written there. "
                "Choose a new or empty folder."
            )


def write_release(out: Path, manifest: Manifest, stored: Mapping[str, Path]) -> None:
    """`stored` has each shard and table by its checksum. What is in place is not touched."""
    check_writable(out)
    entries: list[ShardEntry | TableEntry] = [*manifest.shards, *manifest.tables]

    with updating(out, manifest_as_written(out)) as update:
        for entry in entries:
            update.put_stored(entry.path, stored[entry.sha256], entry.sha256)
        update.switch_to(replace(manifest, data_format=PARQUET))


def clear(out: Path) -> None:
    """Take the release out of the folder, and leave whatever else the user put there."""
    with updating(out, manifest_as_written(out)) as update:
        update.delete_lists()
        update.delete_strays()
        (out / MANIFEST).unlink(missing_ok=True)


def _as_stored(shard: ShardEntry) -> ShardEntry:
    if not shard.parquet_sha256:
        return shard

    path = shard_path(shard.subset, shard.language, shard.split, shard.parquet_sha256)
    return replace(shard, path=path, sha256=shard.parquet_sha256, parquet_sha256="")
