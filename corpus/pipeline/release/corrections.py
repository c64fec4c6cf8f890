"""A stored shard or table, written again without some clips."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from corpus.pipeline.release.parquet import Row, milliseconds, read_rows, write_rows


@dataclass(frozen=True)
class Left:
    clips: int
    ms: int


def shard_without(source: Path, target: Path, is_removed: Callable[[str], bool]) -> Left:
    """`target` has the bytes of a shard that never held those clips. It may have no rows."""
    lengths = []

    def kept() -> Iterator[Row]:
        for row in read_rows(source):
            if not is_removed(row["id"]):
                lengths.append(milliseconds(row))
                yield row

    with _replacing(target) as draft:
        write_rows(draft, kept(), pq.read_schema(source))
    return Left(len(lengths), sum(lengths))


def table_without(source: Path, target: Path, is_removed: Callable[[str], bool]) -> int:
    """The number of rows that are left, besides the headings."""
    left = 0
    with (
        _replacing(target) as draft,
        source.open(newline="", encoding="utf-8") as old,
        draft.open("w", newline="", encoding="utf-8") as new,
    ):
        rows, writer = csv.reader(old), csv.writer(new, lineterminator="\n")
        writer.writerow(next(rows, []))
        for row in rows:
            if row and not is_removed(row[0]):
                writer.writerow(row)
                left += 1
    return left


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """`target` may be the source, or a hard link to it, so it is never opened for writing."""
    draft = target.with_name(f"{target.name}.partial")
    draft.unlink(missing_ok=True)
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
