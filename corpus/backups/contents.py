"""The inside of a backup: `backup.json`, a stream of rows for each table, and the home's files."""

import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import msgspec

from corpus.backups.tables import Batch
from corpus.pipeline.errors import Refusal

_HEADER = "backup.json"
_LENGTH = struct.Struct("<I")  # of the MessagePack list of rows that follows it


class Table(msgspec.Struct, frozen=True):
    columns: list[str]
    rows: int
    last_id: int


class Header(msgspec.Struct, frozen=True):
    tiercel: str  # the version that wrote it
    made_at: datetime
    home: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: dict[str, int]  # each one's time of change in nanoseconds, by its path in the home
    has_audio: bool
    places: list[str]  # where other backups were written
    erased: list[str] | None = None  # the removals that it is known to hold nothing of


def add_header(backup: zipfile.ZipFile, header: Header) -> None:
    backup.writestr(_HEADER, msgspec.json.format(msgspec.json.encode(header)))


def add_table(backup: zipfile.ZipFile, table: str, batches: Iterable[Batch]) -> int:
    """Returns the number of rows."""
    rows = 0
    with backup.open(f"tables/{table}", "w", force_zip64=True) as stream:
        for batch in batches:
            encoded = msgspec.msgpack.encode(batch)
            stream.write(_LENGTH.pack(len(encoded)) + encoded)
            rows += len(batch)
    return rows


def member_of(file: str) -> str:
    return f"files/{file}"


def batches_of(backup: zipfile.ZipFile, table: str) -> Iterator[Batch]:
    with backup.open(f"tables/{table}") as stream:
        while prefix := stream.read(_LENGTH.size):
            yield msgspec.msgpack.decode(stream.read(*_LENGTH.unpack(prefix)))


@contextmanager
def opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Header]]:
    """Damage that the block comes upon is reported as such."""
    damage = (zipfile.BadZipFile, zlib.error, EOFError, msgspec.DecodeError, struct.error, KeyError)
    try:
        with _zip(path) as backup:
            yield backup, msgspec.json.decode(backup.read(_HEADER), type=Header)
    except damage as error:
        raise Refusal(f"{path} is damaged, or is no backup. Nothing was changed.") from error


def header_of(path: Path) -> Header | None:
    try:
        with opened(path) as (_, header):
            return header
    except Refusal:
        return None


def _zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror or error}.") from error
