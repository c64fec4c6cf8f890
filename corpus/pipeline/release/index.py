"""`clips/`, which every format but Parquet has: for each stored shard, a JSON line a clip.

A line holds all of the clip's columns, where its audio lies, and that file's checksum. A format's
lists are made from these lines alone, so a copy can be corrected far from the home that built it.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from corpus.pipeline.release import paths
from corpus.pipeline.release.words import TimedWord
from corpus.pipeline.spans import Span

_Count = Annotated[int, Meta(ge=0, lt=2**40)]


class AudioFile(Struct, frozen=True, gc=False):
    path: str
    sha256: str
    bytes: int


NO_FILE = AudioFile("", "", 0)


class Entry(Struct, frozen=True, gc=False):
    id: str
    clip: dict[str, Any]  # each column but `audio`
    flac_sha256: str  # of the stored clip
    rate: Annotated[int, Meta(gt=0, le=768_000)]
    samples: _Count
    file: AudioFile = NO_FILE
    offset: _Count = 0  # samples into the file
    words: tuple[TimedWord, ...] | UnsetType = UNSET  # where the release has a table of them

    @property
    def timed_words(self) -> Iterator[tuple[str, float, float]]:
        """Each as written, with its start and its length in seconds."""
        for start, end, first, last in self.words or ():
            yield self.clip["text"][first:last], start, round(end - start, 3)

    @property
    def text(self) -> str:
        """Normalised, and one line whatever the shard held."""
        return " ".join(self.clip["text_normalised"].split())

    @property
    def recording(self) -> str:
        return recording_of(self.id)

    @property
    def span(self) -> Span:
        _, start, end, _ = self.id.rsplit("_", 3)
        return Span(int(start), int(end))


class _Needed(Struct, gc=False):
    """The columns that formats rely on."""

    id: str
    text_normalised: str
    speaker: str
    collection: str
    text: str = ""


_DECODER = msgspec.json.Decoder(Entry)


def recording_of(clip_id: str) -> str:
    return clip_id.rsplit("_", 3)[0]


def encode_index(entries: Iterable[Entry]) -> bytes:
    return msgspec.json.Encoder().encode_lines(entries)


def read_index(file: Path) -> list[Entry]:
    """Raises ValueError for anything that Tiercel would not have written."""
    try:
        entries = _DECODER.decode_lines(file.read_bytes())
        clips = msgspec.convert([entry.clip for entry in entries], list[_Needed])
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError("it is not an index of clips") from error

    for clip, entry in zip(clips, entries, strict=True):
        if clip.id != entry.id or not paths.CLIP_ID.fullmatch(entry.id):
            raise ValueError("it has an id that no clip has")
        if entry.words and not clip.text:
            raise ValueError("it has words for a clip with no text")
        if not paths.AUDIO.fullmatch(entry.file.path):
            raise ValueError("it names a file that no release has")
    return entries
