"""Notes on the files that Tiercel rewrote without removed stretches. No restore deletes one."""

from pathlib import Path

import msgspec

from corpus import home
from corpus.pipeline.spans import Span


class Cleaned(msgspec.Struct, frozen=True):
    spans: tuple[Span, ...] = ()  # what it is without
    sources: tuple[str, ...] = ()  # the digests of the files it was made from, all in its own time


def note_on(digest: str) -> Cleaned:
    """Empty for any other file."""
    path = _path(digest)
    return msgspec.json.decode(path.read_bytes(), type=Cleaned) if path.is_file() else Cleaned()


def add_note(digest: str, note: Cleaned) -> None:
    path = _path(digest)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".partial").write_bytes(msgspec.json.encode(note))
    path.with_suffix(".partial").replace(path)


def _path(digest: str) -> Path:
    return home.folder() / "uploads" / "cleaned" / f"{digest}.json"
