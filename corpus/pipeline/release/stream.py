"""The one stream of clips from which each format other than Parquet is written."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Protocol

from msgspec.structs import replace

from corpus.pipeline.release.index import AudioFile, Entry, encode_index
from corpus.pipeline.release.layout import Group, Layout, Sound, singly
from corpus.pipeline.release.manifest import ShardEntry
from corpus.pipeline.release.paths import index_path
from corpus.pipeline.release.sounds import offsets_of, path_of, rendered
from corpus.pipeline.release.update import Update

LEFT_OUT = "left-out.txt"


class Source(Protocol):
    """Where clips come from: a stored release, or a copy that is being corrected."""

    def recordings(self, shard: ShardEntry) -> set[str]: ...

    def entries(self, shard: ShardEntry) -> list[Entry]:
        """Each has the file that holds it now, if there is a sound one."""

    def flac(self, shard: ShardEntry, entry: Entry) -> bytes: ...


def write_clips(
    update: Update, layout: Layout, source: Source, shards: Sequence[ShardEntry]
) -> tuple[ShardEntry, ...]:
    """Put the audio, indexes and lists. Gives the manifest's entry for each index."""
    stream = _Stream(update, layout, source)
    update.put_lists(layout.lists(stream.sounds(shards)))
    update.put_lists(stream.left_out)
    return tuple(stream.indexes[shard] for shard in shards if shard in stream.indexes)


class _Stream:
    """Only the shards that one recording lies in are in memory at a time, without their audio."""

    def __init__(self, update: Update, layout: Layout, source: Source) -> None:
        self.update, self.layout, self.source = update, layout, source
        self.indexes: dict[ShardEntry, ShardEntry] = {}
        self.left_out: list[tuple[str, str]] = []

    def sounds(self, shards: Sequence[ShardEntry]) -> Iterator[Sound]:
        groups = defaultdict(list)
        for shard in shards:
            groups[Group.of(shard)].append(shard)

        for group, own in groups.items():
            for together in self._sharing_recordings(own):
                yield from self._sounds_of(group, together)

    def _sharing_recordings(self, shards: Sequence[ShardEntry]) -> Iterable[list[ShardEntry]]:
        """A long recording lies in several shards, and a pack may cross from one to the next."""
        sets: dict[int, list[ShardEntry]] = {}
        set_of: dict[str, int] = {}
        merged_into: dict[int, int] = {}

        for number, shard in enumerate(shards):
            sets[number] = [shard]
            for recording in sorted(self.source.recordings(shard)):
                other = set_of.get(recording, number)
                while other in merged_into:
                    other = merged_into[other]
                if other != number:
                    sets[number] += sets.pop(other)
                    merged_into[other] = number
                set_of[recording] = number
        return sets.values()

    def _sounds_of(self, group: Group, shards: Sequence[ShardEntry]) -> Iterator[Sound]:
        entries = {shard: self.source.entries(shard) for shard in shards}
        shard_of = {entry.id: shard for shard, own in entries.items() for entry in own}
        by_id = {entry.id: entry for own in entries.values() for entry in own}

        in_order = [by_id[one] for one in sorted(by_id)]  # an id starts with recording and times
        for _, own in groupby(in_order, key=lambda entry: entry.recording):
            fit, unfit = self._sorted_out(group, own)
            for pack in self.layout.pack(fit) if group.has_text else singly(fit):
                placed = self._placed(pack, shard_of)
                for entry in placed:
                    by_id[entry.id] = entry
                yield Sound(group, placed)
            for entry in unfit:
                (by_id[entry.id],) = self._placed([entry], shard_of)

        for shard, listed in entries.items():
            if listed:
                self._put_index(shard, [by_id[entry.id] for entry in listed])

    def _sorted_out(
        self, group: Group, entries: Iterable[Entry]
    ) -> tuple[list[Entry], list[Entry]]:
        fit, unfit = [], []
        for entry in entries:
            if group.has_text and (reason := self.layout.unfit(entry)):
                unfit.append(entry)
                self.left_out.append((f"{group.folder}/{LEFT_OUT}", f"{entry.id} {reason}"))
            else:
                fit.append(entry)
        return fit, unfit

    def _placed(self, pack: Sequence[Entry], shard_of: dict[str, ShardEntry]) -> Sequence[Entry]:
        path = path_of(pack, self.layout.audio)
        if all(entry.file.path == path for entry in pack):
            self.update.keep(path)
            return pack

        flacs = [self.source.flac(shard_of[entry.id], entry) for entry in pack]
        audio = rendered(pack, flacs, self.layout.audio)
        self.update.put(path, audio)

        file = AudioFile(path, hashlib.sha256(audio).hexdigest(), len(audio))
        places = zip(pack, offsets_of(pack), strict=True)
        return [replace(entry, file=file, offset=offset) for entry, offset in places]

    def _put_index(self, shard: ShardEntry, entries: Sequence[Entry]) -> None:
        content = encode_index(entries)
        sha256 = hashlib.sha256(content).hexdigest()
        path = index_path(shard.subset, shard.language, shard.split, sha256)
        self.update.put(path, content)

        self.indexes[shard] = replace(
            shard,
            path=path,
            sha256=sha256,
            bytes=len(content),
            clips=len(entries),
            milliseconds=sum(entry.span.length for entry in entries),
        )
