"""Writing one shard, in the form that Hugging Face's `datasets` reads as audio."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from corpus.pipeline.release.clips import Clip
from corpus.pipeline.release.columns import Column, columns
from corpus.pipeline.settings import Settings

_GROUP_CLIPS = 100  # what `datasets` uses for audio, so that streaming starts at once
_GROUP_BYTES = 32 * 2**20
_AUDIO = pa.struct([("bytes", pa.binary()), ("path", pa.string())])


def write_shard(path: Path, clips: Iterable[Clip], settings: Settings) -> None:
    table = columns(settings)
    schema = _schema(table, settings.audio.sample_rate)
    plain = [column.name for column in table if column.dtype != "audio"]

    with path.open("wb") as file:
        with pq.ParquetWriter(
            file, schema, compression="none", use_dictionary=plain, write_statistics=plain
        ) as writer:
            for group in _row_groups(clips):
                values = {column.name: [column.value(clip) for clip in group] for column in table}
                writer.write_table(pa.Table.from_pydict(values, schema))

        # The database will say that this shard exists, so it must outlast a power cut.
        file.flush()
        os.fsync(file.fileno())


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


def _row_groups(clips: Iterable[Clip]) -> Iterator[list[Clip]]:
    group: list[Clip] = []
    size = 0
    for clip in clips:
        group.append(clip)
        size += len(clip.flac)
        if len(group) == _GROUP_CLIPS or size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
