"""Bringing a folder up to a release, such that it holds a whole release at every moment.

Everything new is first made in a hidden folder inside it. Shards are named by their content, so
moving them in disturbs nothing; replacing the card and then the manifest switches releases.
"""

import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from corpus.pipeline.digests import checksum
from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.release.manifest import Manifest, ShardEntry, TableEntry

MANIFEST = "manifest.json"
CARD = "README.md"

_STAGING = ".tiercel-partial"
_OUR_FILES = re.compile(r"(data/[^/]+/[^/]+/[0-9a-f]{16}\.parquet|quality/[^/]+-[0-9a-f]{16}\.csv)")
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"}  # what systems leave in a folder


def shard_path(subset: str, language: str, split: str, sha256: str) -> str:
    """No folder has a bare code as its name: Windows reserves `con` and `aux`."""
    return f"data/{subset}/{language}-{split}/{sha256[:16]}.parquet"


def table_path(language: str, sha256: str) -> str:
    return f"quality/{language}-{sha256[:16]}.csv"


def read_manifest(out: Path) -> Manifest | None:
    try:
        return msgspec.json.decode((out / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError):
        return None


def check_writable(out: Path) -> None:
    """Refuse anything but a new or empty folder, or one that Tiercel wrote."""
    with writing(out):
        if out.exists() and not out.is_dir():
            raise Refusal(f"{out} is a file. Choose a folder for the release.")

        names = {path.name for path in out.iterdir()} - _LITTER if out.exists() else set()
        if names and _STAGING not in names and not read_manifest(out):
            raise Refusal(
                f"{out} holds files and is not a Tiercel release, so nothing was written there. "
                "Choose a new or empty folder."
            )


def write_release(out: Path, manifest: Manifest, stored: Mapping[str, Path]) -> None:
    """`stored` has each shard and table by its checksum. What is in place is not touched."""
    from corpus.pipeline.release.card import dataset_card  # the commands need only the check above

    check_writable(out)
    texts = {
        CARD: dataset_card(manifest).encode(),
        MANIFEST: msgspec.json.format(msgspec.json.encode(manifest)) + b"\n",
    }
    entries: list[ShardEntry | TableEntry] = [*manifest.shards, *manifest.tables]
    is_new, staging = not out.exists(), out / _STAGING

    staged: list[tuple[Path, Path]] = []
    try:
        with writing(out):
            staging.mkdir(parents=True, exist_ok=True)
        for shard in entries:
            target, source = out / shard.path, stored[shard.sha256]
            if not _is_copy(target, source, shard.sha256):
                staged.append((staging / f"{shard.sha256}.partial", target))
                with writing(target):
                    _link_or_copy(source, staged[-1][0])

        for name, content in texts.items():
            if not (out / name).exists() or (out / name).read_bytes() != content:
                staged.append((staging / f"{name}.partial", out / name))
                with writing(out / name):
                    staged[-1][0].write_bytes(content)
    except Refusal:
        shutil.rmtree(out if is_new else staging, ignore_errors=True)
        raise

    with writing(out):
        for draft, target in staged:
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(target)
        _remove_shards(out, but={out / shard.path for shard in entries})
        shutil.rmtree(staging)


def clear(out: Path) -> None:
    """Take the release out of the folder, and leave whatever else the user put there."""
    with writing(out):
        (out / _STAGING).mkdir(exist_ok=True)  # marks the folder as Tiercel's for the next build
        (out / CARD).unlink(missing_ok=True)
        _remove_shards(out, but=set())
        (out / MANIFEST).unlink()


def _link_or_copy(source: Path, target: Path) -> None:
    """On the same drive, a shard in the home and in the release folder takes its space once."""
    target.unlink(missing_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copy2(source, target)


def _is_copy(target: Path, source: Path, sha256: str) -> bool:
    if not target.exists():
        return False
    here, there = target.stat(), source.stat()
    is_untouched = (here.st_size, here.st_mtime_ns) == (there.st_size, there.st_mtime_ns)
    return is_untouched or checksum(target) == sha256


def _remove_shards(out: Path, but: set[Path]) -> None:
    for path in [*out.glob("data/*/*/*"), *out.glob("quality/*")]:
        if path not in but and _OUR_FILES.fullmatch(path.relative_to(out).as_posix()):
            path.unlink()
            with suppress(OSError):  # not empty yet
                path.parent.rmdir()
