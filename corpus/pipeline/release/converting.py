"""Bringing a folder of another format up to a stored release."""

import hashlib
import io
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import soundfile
from msgspec.structs import replace

from corpus.pipeline.digests import checksum
from corpus.pipeline.normalising import DEFAULT_RULES, normalise
from corpus.pipeline.release import paths
from corpus.pipeline.release.folder import check_writable, manifest_as_written
from corpus.pipeline.release.formats import layout_of
from corpus.pipeline.release.index import NO_FILE, AudioFile, Entry, read_index, recording_of
from corpus.pipeline.release.manifest import Manifest, ShardEntry
from corpus.pipeline.release.parquet import Row, read_rows
from corpus.pipeline.release.stream import write_clips
from corpus.pipeline.release.update import updating


def convert(format: str, out: Path, manifest: Manifest, stored: Mapping[str, Path]) -> None:
    check_writable(out)
    earlier = manifest_as_written(out)

    with updating(out, earlier) as update:
        source = _Stored(stored, out, earlier)
        indexes = write_clips(update, layout_of(format), source, manifest.shards)
        for table in manifest.tables:
            update.put_stored(table.path, stored[table.sha256], table.sha256)
        update.switch_to(replace(manifest, data_format=format, shards=indexes))


class _Stored:
    """A shard's audio is read only if the folder lacks something that was made from it."""

    def __init__(self, stored: Mapping[str, Path], out: Path, earlier: Manifest | None) -> None:
        self._stored, self._out = stored, out
        self._indexes = {one.parquet_sha256: one for one in earlier.shards} if earlier else {}
        self._rows = lru_cache(maxsize=2)(self._read)  # a pack may cross from one to the next

    def recordings(self, shard: ShardEntry) -> set[str]:
        return {recording_of(row["id"]) for row in read_rows(self._stored[shard.sha256], ["id"])}

    def entries(self, shard: ShardEntry) -> list[Entry]:
        return self._as_indexed(shard) or list(map(_entry, self._rows(shard.sha256).values()))

    def flac(self, shard: ShardEntry, entry: Entry) -> bytes:
        return bytes(self._rows(shard.sha256)[entry.id]["audio"]["bytes"])

    def _read(self, sha256: str) -> dict[str, Row]:
        return {row["id"]: row for row in read_rows(self._stored[sha256])}

    def _as_indexed(self, shard: ShardEntry) -> list[Entry]:
        index = self._indexes.get(shard.sha256)
        if not index or index.clips != shard.clips or not paths.INDEX.fullmatch(index.path):
            return []

        file = self._out / index.path
        try:
            if checksum(file) != index.sha256:
                return []
            entries, indexed_ns = read_index(file), file.stat().st_mtime_ns
        except (OSError, ValueError):
            return []

        lost = {one for one in {entry.file for entry in entries} if self._is_lost(one, indexed_ns)}
        return [replace(entry, file=NO_FILE) if entry.file in lost else entry for entry in entries]

    def _is_lost(self, file: AudioFile, indexed_ns: int) -> bool:
        """A file that is older than its index has not been touched since it was checked."""
        try:
            status = os.stat(f"{self._out}/{file.path}")  # noqa: PTH116 (Path is slow)
            is_untouched = status.st_size == file.bytes and status.st_mtime_ns < indexed_ns
            return not is_untouched and checksum(self._out / file.path) != file.sha256
        except OSError:
            return True


def _entry(row: Row) -> Entry:
    flac = row["audio"]["bytes"]
    clip = {name: value for name, value in row.items() if name != "audio"}
    if "text_normalised" not in clip:  # a shard of version 0.1.0
        clip["text_normalised"] = normalise(clip["text"], DEFAULT_RULES)

    with soundfile.SoundFile(io.BytesIO(flac)) as sound:
        return Entry(clip, hashlib.sha256(flac).hexdigest(), sound.samplerate, sound.frames)
