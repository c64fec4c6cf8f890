"""Measurements that stand beside a release's shards, so that they can arrive without recutting."""

import csv
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.utils.module_loading import import_string

from corpus import home
from corpus.models import Build, Recording, Shard
from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.errors import writing
from corpus.pipeline.release.clips import clip_id
from corpus.pipeline.release.manifest import TableEntry
from corpus.pipeline.release.paths import table_path
from corpus.pipeline.spans import Span
from corpus.releasing import SIDE_TABLES
from corpus.releasing.sieve import Sieve

Cells = Sequence[object]
Part = tuple[Recording, str, str]  # with a subset and a split

_IDENTITY = ("start_ms", "end_ms", "speaker__public_name", "digest")


@dataclass(frozen=True)
class SideTable:
    """A CSV file for each language. It is only ever given the clips that the release holds."""

    folder: str  # one of `paths.TABLE_FOLDERS`
    headings: tuple[str, ...]  # after `id`
    columns: tuple[str, ...]  # of a segment, as `values_list` names them
    rows: Callable[[Recording, Any], Iterable[Cells]]  # of one clip, given those as a named tuple

    # By id, for each recording that has rows: anything that changes when its rows do.
    versions: Callable[[Build], Mapping[int, object]]


def _measured(build: Build) -> dict[int, object]:
    if "plan-measures" not in build.stages[: build.stage]:
        return {}
    recordings = build.archive.recordings.only("measured", "snr", "c50", "given_snr", "given_c50")
    return {one.pk: (one.measured, one.figures) for one in recordings}


QUALITY = SideTable(
    folder="quality",
    headings=("snr", "c50", "recording_snr", "recording_c50"),
    columns=("snr", "c50"),
    rows=lambda recording, clip: [(clip.snr, clip.c50, *recording.figures)],
    versions=_measured,
)


def tables_of(build: Build, shards: Sequence[Shard]) -> dict[TableEntry, Path]:
    """With where each is stored."""
    kinds: list[SideTable] = list(map(import_string, SIDE_TABLES))
    wanted = [(kind, versions) for kind in kinds if (versions := kind.versions(build))]
    if not wanted:
        return {}

    by_key = {recording.key: recording for recording in build.archive.recordings.defer("fields")}
    by_language = defaultdict(list)
    for shard in shards:
        by_language[shard.language].append(shard)

    tables, sieve = {}, Sieve.of(build)
    for kind, versions in wanted:
        for language, own in by_language.items():
            places = {(key, one.subset, one.split) for one in own for key in one.recording_keys}
            parts = [(by_key[key], subset, split) for key, subset, split in sorted(places)]
            parts = [part for part in parts if part[0].pk in versions]
            if not parts:
                continue

            states = [(recording.key, versions[recording.pk]) for recording, *_ in parts]
            name = digest(kind.folder, [shard.inputs for shard in own], states)
            path = home.subfolder("tables") / f"{name}.csv"
            if path.exists() or _write(path, kind, sieve, parts):
                sha256 = checksum(path)
                tables[TableEntry(table_path(language, sha256, kind.folder), sha256)] = path
    return tables


def stored_tables(checksums: Collection[str]) -> dict[str, Path]:
    """Those that the home still has. The newest are the likeliest."""
    found: dict[str, Path] = {}
    tables = home.subfolder("tables").glob("*.csv")
    for path in sorted(tables, key=lambda path: -path.stat().st_mtime_ns):
        if len(found) < len(checksums) and (sha256 := checksum(path)) in checksums:
            found[sha256] = path
    return found


def _write(path: Path, kind: SideTable, sieve: Sieve, parts: list[Part]) -> bool:
    """False, with nothing written, if it has no rows."""
    rows = _rows(kind, sieve, parts)
    if not (first := next(rows, None)):
        return False

    draft = path.with_suffix(".partial")
    with writing(path):
        with draft.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerows([("id", *kind.headings), first])
            writer.writerows(rows)
        draft.replace(path)
    return True


def _rows(kind: SideTable, sieve: Sieve, parts: list[Part]) -> Iterator[Cells]:
    places = [(recording.pk, subset, split) for recording, subset, split in parts]
    kept = sieve.rows(places, (*_IDENTITY, *kind.columns))
    for (recording, *_), clips in zip(parts, kept, strict=True):
        for clip in clips:
            start, end, speaker, content, *_ = clip
            name = clip_id(recording.key, Span(start, end), speaker, content)
            yield from ((name, *cells) for cells in kind.rows(recording, clip))
