"""A stored release as a folder in the home, in any format. It is made when first asked for."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock

from corpus import home
from corpus.models import Release, Removal
from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.formats import FORMATS, export
from corpus.pipeline.release.manifest import Manifest
from corpus.pipeline.release.paths import MANIFEST
from corpus.releasing.shards import is_intact
from corpus.releasing.side_tables import stored_tables


@dataclass(frozen=True)
class Export:
    folder: Path
    sha256: str  # of its manifest, which leads to that of every other file


def exported(release: Release, format: str) -> Export:
    if format not in FORMATS:
        raise Refusal(f"The format is one of {', '.join(FORMATS)}.")

    out = home.folder() / "exports" / str(release.pk) / format
    with FileLock(home.subfolder("locks") / digest(str(out))):
        stamp, state = out.with_suffix(".ready"), _state(release)
        made_for, _, sha256 = (stamp.read_text() if stamp.exists() else "").partition(" ")
        if made_for == state and (out / MANIFEST).exists():
            return Export(out, sha256)

        try:
            _write(release, format, out)
        finally:
            if is_overtaken := _state(release) != state:
                shutil.rmtree(out, ignore_errors=True)
        if is_overtaken:
            raise Refusal("Material was removed while this was being prepared. Try again.")

        sha256 = checksum(out / MANIFEST)
        stamp.write_text(f"{state} {sha256}")
        return Export(out, sha256)


def manifest_in(release: Release) -> Manifest:
    return msgspec.convert(release.manifest, Manifest)


def _write(release: Release, format: str, out: Path) -> None:
    release.refresh_from_db(fields=["manifest"])
    manifest = manifest_in(release)

    stored = stored_tables({table.sha256 for table in manifest.tables})
    stored |= {shard.sha256: shard.file for shard in release.shards.all() if is_intact(shard)}
    wanted = {one.sha256 for one in manifest.shards} | {one.sha256 for one in manifest.tables}
    if not stored.keys() >= wanted:
        raise Refusal("Some files of this release are missing or damaged. Ask for a new build.")

    export(format, out, manifest, stored)


def _state(release: Release) -> str:
    """A stored release changes only with a removal. After a restore, its id may be another's."""
    removals = Removal.objects.order_by("pk").values_list("key", "finished_at")
    return digest(release.made_at, list(removals))
