"""One shard, in the form that Hugging Face's `datasets` reads as audio."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from corpus.pipeline.release.clips import Clip
from corpus.pipeline.release.columns import Column, columns
from corpus.pipeline.settings import Settings

Row = dict[str, Any]  # a clip, by column

_GROUP_CLIPS = 100  # what `datasets` uses for audio, so that streaming starts at once
_GROUP_BYTES = 32 * 2**20
_AUDIO = pa.struct([("bytes", pa.binary()), ("path", pa.string())])


def write_shard(path: Path, clips: Iterable[Clip], settings: Settings) -> None:
    table = columns(settings)
    rows = ({column.name: column.value(clip) for column in table} for clip in clips)
    write_rows(path, rows, _schema(table, settings.audio.sample_rate))


def write_rows(path: Path, rows: Iterable[Row], schema: pa.Schema) -> None:
    plain = [name for name in schema.names if name != "audio"]

    with path.open("wb") as file:
        with pq.ParquetWriter(
            file, schema, compression="none", use_dictionary=plain, write_statistics=plain
        ) as writer:
            for group in _row_groups(rows):
                writer.write_table(pa.Table.from_pylist(group, schema))

        # The database will say that this shard exists, so it must outlast a power cut.
        file.flush()
        os.fsync(file.fileno())


def read_rows(path: Path, only: Sequence[str] | None = None) -> Iterator[Row]:
    """With all of the shard's columns, or `only` some. One row group is in memory at a time."""
    with pq.ParquetFile(path) as shard:
        for index in range(shard.num_row_groups):
            yield from shard.read_row_group(index, only, use_threads=False).to_pylist()


def milliseconds(row: Row) -> int:
    return round(float(row["duration"]) * 1000)


def _schema(table: list[Column], sample_rate: int) -> pa.Schema:
    fields, features = {}, {}
    for column in table:
        if column.dtype == "audio":
            fields[column.name] = _AUDIO
            features[column.name] = {"_type": "Audio", "sampling_rate": sample_rate}
        else:
            fields[column.name] = pa.type_for_alias(column.dtype)
            features[column.name] = {"_type": "Value", "dtype": column.dtype}

    return pa.schema(fields, metadata={"huggingface": json.dumps({"info": {"features": features}})})


def _row_groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group: list[Row] = []
    size = 0
    for row in rows:
        group.append(row)
        size += len(row["audio"]["bytes"])
        if len(group) == _GROUP_CLIPS or size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
