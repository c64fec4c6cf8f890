"""Measurements that stand beside a release's shards, so that they can arrive without recutting."""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from corpus import home
from corpus.models import Archive, Recording, Shard
from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.errors import writing
from corpus.pipeline.release.clips import clip_id
from corpus.pipeline.spans import Span
from corpus.releasing.sieve import Sieve

HEADINGS = ("id", "snr", "c50", "recording_snr", "recording_c50")


def quality_tables(archive: Archive, shards: Sequence[Shard], sieve: Sieve) -> dict[str, Path]:
    """A CSV file for each language, with a row for each of its clips."""
    by_key = {recording.key: recording for recording in archive.recordings.defer("fields")}
    by_language = defaultdict(list)
    for shard in shards:
        by_language[shard.language].append(shard)

    tables = {}
    for language, own in by_language.items():
        places = sorted(
            {(key, shard.subset, shard.split) for shard in own for key in shard.recording_keys}
        )
        parts = [(by_key[key], subset, split) for key, subset, split in places]
        figures = [(recording.measured, recording.figures) for recording, *_ in parts]

        name = digest([shard.inputs for shard in own], figures)
        tables[language] = path = home.subfolder("tables") / f"{name}.csv"
        if not path.exists():
            draft = path.with_suffix(".partial")
            with writing(path):
                with draft.open("w", newline="", encoding="utf-8") as file:
                    writer = csv.writer(file, lineterminator="\n")
                    writer.writerow(HEADINGS)
                    writer.writerows(row for part in parts for row in _rows(sieve, *part))
                draft.replace(path)
    return tables


def stored_tables(checksums: Collection[str]) -> dict[str, Path]:
    """Those that the home still has. The newest are the likeliest."""
    found: dict[str, Path] = {}
    tables = home.subfolder("tables").glob("*.csv")
    for path in sorted(tables, key=lambda path: -path.stat().st_mtime_ns):
        if len(found) < len(checksums) and (sha256 := checksum(path)) in checksums:
            found[sha256] = path
    return found


def _rows(
    sieve: Sieve, recording: Recording, subset: str, split: str
) -> Iterator[tuple[object, ...]]:
    columns = ("start_ms", "end_ms", "speaker__public_name", "digest", "snr", "c50")
    rows = sieve.rows(split, columns, recording=recording, subset=subset)
    for start, end, speaker, content, snr, c50, _ in rows:
        yield (
            clip_id(recording.key, Span(start, end), speaker, content),
            snr,
            c50,
            *recording.figures,
        )
