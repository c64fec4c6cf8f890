"""Some labelled clips of a release, held in memory."""

import io
import random
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow.parquet as parquet
import soundfile

from experiments.networks.training.examples import Example, Sound


def clips_of(release: Path, session: str | None, most: int) -> list[Example]:
    """At random from the first shards that hold enough."""
    rows: list[Any] = []
    for shard in sorted(release.glob("data/labelled/*/*.parquet")):
        if len(rows) < 100 * most:
            own = parquet.read_table(shard).to_pylist()
            rows += [row for row in own if session in (None, row["session"])]

    return [
        Example(
            row["id"],
            row["language"],
            row["text"],
            row["end"] - row["start"],
            partial(_decoded, row["audio"]["bytes"]),
        )
        for row in random.Random(0).sample(rows, min(most, len(rows)))
    ]


def _decoded(flac: bytes) -> Sound:
    samples, rate = soundfile.read(io.BytesIO(flac), dtype="float32")
    return samples, rate
