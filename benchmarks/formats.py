"""Time each format's first export of a long corpus, and the export after one edit.

    python -m benchmarks.formats RELEASE [--hours 20]

RELEASE is a Parquet release. Its labelled clips are repeated as one-hour recordings.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.release.buckets import MAX_BUCKET_MS
from corpus.pipeline.release.formats import FORMATS, export
from corpus.pipeline.release.manifest import ShardEntry
from corpus.pipeline.release.parquet import Row, milliseconds, read_rows, write_rows
from corpus.pipeline.release.paths import shard_path
from corpus.pipeline.release.verifying import open_release
from corpus.pipeline.subsets import LABELLED

_HOUR_MS = 3_600_000
_PAUSE_MS = 400


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("release", type=Path, metavar="RELEASE")
    parser.add_argument("--hours", type=int, default=20)
    parser.add_argument("--format", choices=FORMATS, action="append")
    parser.add_argument("--work", type=Path, help="It needs 0.3 GB for each hour.")
    options = parser.parse_args()

    manifest = open_release(options.release)
    files = [options.release / one.path for one in manifest.shards if one.subset == LABELLED]
    schema, real = pq.read_schema(files[0]), cycle(row for one in files for row in read_rows(one))

    with tempfile.TemporaryDirectory(dir=options.work) as name:
        work = Path(name)
        shards = [
            _stored(work, list(rows), schema)
            for hour in range(options.hours)
            for _, rows in groupby(
                _recording(hour, real), lambda row: row["start"] * 1000 // MAX_BUCKET_MS
            )
        ]
        edited = _stored(work, list(read_rows(work / shards[0].sha256))[1:], schema)
        stored = {one.sha256: work / one.sha256 for one in (edited, *shards)}

        print(f"{sum(one.clips for one in shards):,} clips. Seconds, and in brackets those of CPU:")
        for format in options.format or FORMATS:
            print(f"{format:8}", end="")
            for label, own in (("first", shards), ("one clip rejected", [edited, *shards[1:]])):
                wall, cpu = time.perf_counter(), time.process_time()
                export(
                    format, work / "out", replace(manifest, shards=tuple(own), tables=()), stored
                )
                wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
                print(f"  {label} {wall:6.2f} ({cpu:.2f})", end="", flush=True)
            print()
            shutil.rmtree(work / "out")


def _recording(hour: int, real: Iterator[Row]) -> Iterator[Row]:
    start = spoken = 0
    while spoken < _HOUR_MS:
        row = next(real)
        end = start + milliseconds(row)
        clip_id = f"{digest(hour)[:16]}_{start:09d}_{end:09d}_000000"
        yield row | {"id": clip_id, "start": start / 1000, "end": end / 1000}
        start, spoken = end + _PAUSE_MS, spoken + end - start


def _stored(work: Path, rows: Sequence[Row], schema: pa.Schema) -> ShardEntry:
    write_rows(work / "draft", rows, schema)
    sha256 = checksum(work / "draft")
    size = (work / "draft").replace(work / sha256).stat().st_size

    place = (LABELLED, rows[0]["language"], "train")
    length = sum(map(milliseconds, rows))
    return ShardEntry(shard_path(*place, sha256), sha256, size, *place, len(rows), length)


if __name__ == "__main__":
    main()
