"""Bringing a folder of another format up to a stored release."""

import hashlib
import io
import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import soundfile
from msgspec import UNSET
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
from corpus.pipeline.release.words import WORDS_FOLDER, TimedWord, read_words

_MOST_REPLACED = 50  # indexes that are held in memory, of about a megabyte each


def convert(format: str, out: Path, manifest: Manifest, stored: Mapping[str, Path]) -> None:
    check_writable(out)
    earlier = manifest_as_written(out)

    with updating(out, earlier) as update:
        source = _Stored(manifest, stored, out, earlier.shards if earlier else ())
        shards = [replace(one, parquet_sha256=one.sha256) for one in manifest.shards]
        indexes = write_clips(update, layout_of(format), source, shards)
        for table in manifest.tables:
            update.put_stored(table.path, stored[table.sha256], table.sha256)
        update.switch_to(replace(manifest, data_format=format, shards=indexes))


class _Stored:
    """A shard's audio is read only if the folder lacks something that was made from it."""

    def __init__(
        self,
        manifest: Manifest,
        stored: Mapping[str, Path],
        out: Path,
        indexes: Sequence[ShardEntry],
    ) -> None:
        self._stored, self._out = stored, out
        self._indexes = {one.parquet_sha256: one for one in indexes}
        self._rows = lru_cache(maxsize=2)(self._read)  # a pack may cross from one to the next
        self._tables, self._words = manifest.tables, lru_cache(maxsize=1)(self._read_words)

        # An edit makes a new shard, most of whose audio is in the folder already.
        current = {shard.sha256 for shard in manifest.shards}
        replaced = [one for one in indexes if one.parquet_sha256 not in current]
        self._earlier = {
            (entry.id, entry.flac_sha256): entry
            for index in replaced[:_MOST_REPLACED]
            for entry in self._indexed(index)
        }

    def recordings(self, shard: ShardEntry) -> set[str]:
        return {recording_of(row["id"]) for row in read_rows(self._stored[shard.sha256], ["id"])}

    def entries(self, shard: ShardEntry) -> list[Entry]:
        index = self._indexes.get(shard.sha256)
        entries = self._indexed(index) if index else []
        entries = entries or list(map(self._entry, self._rows(shard.sha256).values()))

        # Word times change without their shard, so those in an index cannot be relied on.
        words = self._words(shard.language)
        return [replace(one, words=tuple(words.get(one.id, ())) or UNSET) for one in entries]

    def flac(self, shard: ShardEntry, entry: Entry) -> bytes:
        return bytes(self._rows(shard.sha256)[entry.id]["audio"]["bytes"])

    def _read(self, sha256: str) -> dict[str, Row]:
        return {row["id"]: row for row in read_rows(self._stored[sha256])}

    def _read_words(self, language: str) -> dict[str, list[TimedWord]]:
        for table in self._tables:
            if table.path == paths.table_path(language, table.sha256, WORDS_FOLDER):
                return read_words(self._stored[table.sha256])
        return {}

    def _entry(self, row: Row) -> Entry:
        flac = row["audio"]["bytes"]
        clip = {name: value for name, value in row.items() if name != "audio"}
        if "text_normalised" not in clip:  # a shard of version 0.1.0
            clip["text_normalised"] = normalise(clip["text"], DEFAULT_RULES)

        sha256 = hashlib.sha256(flac).hexdigest()
        if earlier := self._earlier.get((row["id"], sha256)):
            return replace(earlier, clip=clip)
        with soundfile.SoundFile(io.BytesIO(flac)) as sound:
            return Entry(row["id"], clip, sha256, sound.samplerate, sound.frames)

    def _indexed(self, index: ShardEntry) -> list[Entry]:
        """Nothing, if the index is damaged."""
        if not paths.INDEX.fullmatch(index.path):
            return []

        file = self._out / index.path
        try:
            if checksum(file) != index.sha256:
                return []
            entries, indexed_ns = read_index(file), file.stat().st_mtime_ns
        except (OSError, ValueError):
            return []

        lost = {one for one in {entry.file for entry in entries} if self._is_lost(one, indexed_ns)}
        if not lost:
            return entries
        return [replace(entry, file=NO_FILE) if entry.file in lost else entry for entry in entries]

    def _is_lost(self, file: AudioFile, indexed_ns: int) -> bool:
        """A file that is older than its index has not been touched since it was checked."""
        try:
            status = os.stat(f"{self._out}/{file.path}")  # noqa: PTH116 (Path is slow)
            is_untouched = status.st_size == file.bytes and status.st_mtime_ns < indexed_ns
            return not is_untouched and checksum(self._out / file.path) != file.sha256
        except OSError:
            return True
