"""A downloaded release, read back without the clips that a removal list names."""

import csv
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache

import pyarrow as pa
import soundfile
from msgspec.structs import replace

from corpus.pipeline.digests import checksum
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release import paths
from corpus.pipeline.release.corrections import shard_without, table_without
from corpus.pipeline.release.formats import PARQUET, layout_of
from corpus.pipeline.release.index import AudioFile, Entry, read_index
from corpus.pipeline.release.manifest import Manifest, ShardEntry, TableEntry
from corpus.pipeline.release.parquet import Row, milliseconds, read_rows
from corpus.pipeline.release.removal_list import opaque_id
from corpus.pipeline.release.sounds import decoded, encoded
from corpus.pipeline.release.stream import write_clips
from corpus.pipeline.release.update import Update
from corpus.pipeline.release.verifying import fault_of

_NOTED = ["id", "duration", "collection", "permanent_id"]
_MALFORMED = (
    pa.ArrowException,
    soundfile.SoundFileError,
    csv.Error,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
)


class Downloaded:
    """A file must match its checksum before anything is made from it, or damage would verify."""

    def __init__(self, update: Update, opaque_ids: Collection[str]) -> None:
        self.removed: dict[str, int] = {}
        self.missing: list[str] = []

        self._update, self._folder, self._opaque_ids = update, update.out, opaque_ids
        self._sources_left: set[tuple[str, str]] = set()  # collections, with permanent ids
        self._thinned: set[str] = set()
        self._audio = lru_cache(maxsize=2)(self._read_audio)

    def corrected(self, manifest: Manifest) -> Manifest:
        if manifest.data_format == PARQUET:
            shards = tuple(filter(None, map(self._shard, manifest.shards)))
        else:
            shards = self._indexes(manifest)
        is_whole = not self.missing

        tables = tuple(filter(None, map(self._table, manifest.tables)))
        corrected = replace(manifest, shards=shards, tables=tables)
        return self._pruned(corrected) if self.removed and is_whole else corrected

    def recordings(self, shard: ShardEntry) -> set[str]:
        with self._reading(shard.path, shard.sha256):
            return {entry.recording for entry in read_index(self._folder / shard.path)}

    def entries(self, shard: ShardEntry) -> list[Entry]:
        with self._reading(shard.path):
            entries = read_index(self._folder / shard.path)
            left = [entry for entry in entries if self._stays(entry.clip)]

        if len(left) < len(entries):
            self._thinned.add(shard.parquet_sha256)
        return left

    def flac(self, shard: ShardEntry, entry: Entry) -> bytes:
        """Cut from the pack that it was in."""
        with self._reading(entry.file.path):
            samples = decoded(self._audio(entry.file), entry.offset, entry.samples)
            if samples.shape != (entry.samples,):
                raise ValueError("The index does not describe the file.")
            return encoded(samples, entry.rate, "flac")

    def _read_audio(self, file: AudioFile) -> bytes:
        with self._reading(file.path, file.sha256):
            return (self._folder / file.path).read_bytes()

    def _indexes(self, manifest: Manifest) -> tuple[ShardEntry, ...]:
        """One that has lost clips no longer stands for the shard that it was made from."""
        indexes = write_clips(self._update, layout_of(manifest.data_format), self, manifest.shards)
        return tuple(
            replace(one, parquet_sha256="") if one.parquet_sha256 in self._thinned else one
            for one in indexes
        )

    def _shard(self, shard: ShardEntry) -> ShardEntry | None:
        if self._is_missing(shard.path):
            return shard

        source = self._folder / shard.path
        with self._reading(shard.path):
            stays = [self._stays(row) for row in read_rows(source, _NOTED)]
        if all(stays):
            self._update.keep(shard.path)
            return shard
        if not any(stays):
            return None

        draft = self._update.draft(shard.path)
        with self._reading(shard.path, shard.sha256):
            left = shard_without(source, draft, self._is_removed)

        sha256, size = checksum(draft), draft.stat().st_size
        path = paths.shard_path(shard.subset, shard.language, shard.split, sha256)
        self._update.put_made(path, draft)
        return replace(
            shard, path=path, sha256=sha256, bytes=size, clips=left.clips, milliseconds=left.ms
        )

    def _table(self, table: TableEntry) -> TableEntry | None:
        if self._is_missing(table.path):
            return table

        draft = self._update.draft(table.path)
        with self._reading(table.path, table.sha256):
            left = table_without(self._folder / table.path, draft, self._is_removed)
        if not left:
            draft.unlink()
            return None

        sha256 = checksum(draft)
        path = paths.corrected_table_path(table.path, sha256)
        self._update.put_made(path, draft)
        return replace(table, path=path, sha256=sha256)

    def _pruned(self, manifest: Manifest) -> Manifest:
        """The card must not go on naming what has gone altogether."""
        codes = {shard.language for shard in manifest.shards}
        names = {collection for collection, _ in self._sources_left}
        collections = []
        for terms in manifest.collections:
            if terms.collection in names:
                ids = (
                    i for i in terms.permanent_ids if (terms.collection, i) in self._sources_left
                )
                collections.append(replace(terms, permanent_ids=tuple(ids)))

        return replace(
            manifest,
            languages=tuple(one for one in manifest.languages if one.code in codes),
            speaker_overlap=tuple(one for one in manifest.speaker_overlap if one.language in codes),
            text_overlap=tuple(one for one in manifest.text_overlap if one.language in codes),
            collections=tuple(collections),
        )

    def _is_removed(self, clip_id: str) -> bool:
        return opaque_id(clip_id) in self._opaque_ids

    def _stays(self, clip: Row) -> bool:
        if self._is_removed(clip["id"]):
            self.removed[clip["id"]] = milliseconds(clip)
            return False

        self._sources_left.add((clip["collection"], clip["permanent_id"]))
        return True

    def _is_missing(self, path: str) -> bool:
        """People download only the languages that they need."""
        if (self._folder / path).is_file():
            return False
        self.missing.append(path)
        return True

    @contextmanager
    def _reading(self, path: str, sha256: str | None = None) -> Iterator[None]:
        def refusal(fault: str) -> Refusal:
            return Refusal(
                f"{self._folder / path} {fault}, so nothing was changed. Download it again."
            )

        if sha256 is not None and (fault := fault_of(self._folder, path, sha256)):
            raise refusal(fault)
        try:
            yield
        except _MALFORMED as error:
            raise refusal("is damaged") from error
