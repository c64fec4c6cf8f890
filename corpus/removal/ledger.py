"""The ledger: a file for each removal, outside the database, so that no restore can undo one.

A file is written once and never changed. It holds no text or sound of what was removed.
"""

import os
from datetime import datetime
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from corpus import home
from corpus.pipeline.annotations.model import MAX_TIME_MS
from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.realignment.retiming import Retiming
from corpus.pipeline.release.removal_list import write_list
from corpus.pipeline.spans import Span
from corpus.removal.receipts import Receipt

WHOLE = Span(-MAX_TIME_MS, MAX_TIME_MS)
MARGIN_MS = 150  # for an encoder's delay, and an imprint's steps


class Gone(Struct, frozen=True, kw_only=True):
    """One recording, or some stretches of it, and the marks by which it is known again."""

    recording: str  # its key
    spans: tuple[Span, ...]
    session: str  # its key
    collection: str
    folder: str
    duration_ms: int
    heard: str  # the digest of the file that the spans are in
    origins: dict[str, int]  # for the digest of each of its files, that file's start in `heard`
    tiers: dict[str, int]  # likewise for its transcriptions, but none that other sessions share
    siblings: tuple[str, ...]  # the keys of its session's other recordings
    retimings: dict[str, Retiming] = {}  # those in use, by such digests and by a file's key
    unheard: tuple[str, ...] = ()  # keys of lost recordings as long as it, in other collections

    def __post_init__(self) -> None:
        self.origins.pop("", None)  # every damaged or unread file has that digest


class Rule(Struct, frozen=True):
    """A scope that also covers what is deposited later."""

    collection: str
    language: str = ""
    speaker: str = ""
    session: str = ""


class Tombstone(Struct, frozen=True, kw_only=True):
    format_version: int = 1
    key: str
    follows: str = ""  # the removal whose copies or later recordings these are
    made_at: datetime
    reason: str
    holds: tuple[int, ...] = ()
    gone: tuple[Gone, ...]
    rules: tuple[Rule, ...] = ()
    clips: tuple[str, ...]  # opaque ids
    receipt: Receipt


def tombstones() -> list[Tombstone]:
    """Oldest first."""
    return sorted(
        map(_read, _folder().glob("removal-*.json")), key=lambda one: (one.made_at, one.key)
    )


def keys() -> set[str]:
    return {path.stem.removeprefix("removal-") for path in _folder().glob("removal-*.json")}


def add(tombstone: Tombstone) -> None:
    _write(f"removal-{tombstone.key}.json", tombstone)


def public_list() -> str:
    return write_list(clip for tombstone in tombstones() for clip in tombstone.clips)


def imprinted() -> set[str]:
    return {path.stem.removeprefix("imprint-") for path in _folder().glob("imprint-*.json")}


def imprint_of(digest: str) -> bytes | None:
    path = _folder() / f"imprint-{digest}.json"
    return msgspec.json.decode(path.read_bytes(), type=bytes) if path.exists() else None


def add_imprint(digest: str, imprint: bytes) -> None:
    _write(f"imprint-{digest}.json", imprint)


def _folder() -> Path:
    return home.folder() / "removals"


@cache
def _read(path: Path) -> Tombstone:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Tombstone)
    except msgspec.DecodeError as error:
        raise Refusal(
            f"{path} is damaged, so what was removed is not known. Copy it back from a backup."
        ) from error


def _write(name: str, content: object) -> None:
    path = _folder() / name
    with writing(path):
        draft = home.subfolder("removals") / f"{name}.{os.getpid()}.partial"
        with draft.open("wb") as file:
            file.write(msgspec.json.encode(content))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
