"""What a module in `formats/` is given, and what it gives back."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from corpus.pipeline.release.index import Entry
from corpus.pipeline.release.manifest import ShardEntry
from corpus.pipeline.release.paths import data_folder
from corpus.pipeline.subsets import LABELLED

Line = tuple[str, str]  # the path of a list in the release folder, and one line of it


@dataclass(frozen=True, slots=True)
class Group:
    """The clips that are listed together."""

    subset: str
    language: str
    split: str

    @classmethod
    def of(cls, shard: ShardEntry) -> "Group":
        return cls(shard.subset, shard.language, shard.split)

    @property
    def folder(self) -> str:
        return data_folder(self.subset, self.language, self.split)

    @property
    def has_text(self) -> bool:
        return self.subset == LABELLED


@dataclass(frozen=True, slots=True)
class Sound:
    """One audio file, which holds one clip unless the format packs them."""

    group: Group
    entries: Sequence[Entry]

    @property
    def first(self) -> Entry:
        return self.entries[0]

    @property
    def path(self) -> str:
        """From the release folder."""
        return self.first.file.path

    @property
    def seconds(self) -> float:
        last = self.entries[-1]
        return (last.offset + last.samples) / last.rate


def json_line(value: object) -> str:
    """In ASCII, since toolkits open their lists in the system's encoding."""
    return json.dumps(value)


def lacks_text(entry: Entry) -> str:
    """A toolkit would learn to say nothing for it."""
    return "" if entry.text else "no-text"


def singly(entries: Sequence[Entry]) -> Iterator[Sequence[Entry]]:
    return ([entry] for entry in entries)


@dataclass(frozen=True)
class Layout:
    # Sounds come group by group, and those of a recording together, in order of time.
    lists: Callable[[Iterable[Sound]], Iterable[Line]]
    audio: Literal["flac", "wav"] = "flac"
    # Why a labelled clip cannot be listed, in one word. Its audio and index line are still there.
    unfit: Callable[[Entry], str] = lacks_text
    # Which of a recording's labelled clips share a file. They come in order of time.
    pack: Callable[[Sequence[Entry]], Iterable[Sequence[Entry]]] = singly
