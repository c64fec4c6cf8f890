"""A run's own copy of its clips: lists of their text, and a file for each sound.

Nothing here needs Django, since the processes that train on several GPUs have none.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from corpus.pipeline.digests import digest
from corpus.pipeline.errors import writing
from corpus.pipeline.release.index import recording_of
from corpus.pipeline.spans import Span
from corpus.pipeline.splits import TRAIN

if TYPE_CHECKING:
    from experiments.networks.training.examples import Example, Sound

RELEASED = ""  # the part that is the release's own. Any other is machine-labelled


class Clip(Struct, frozen=True, kw_only=True, gc=False):
    id: str  # as a release has it
    language: str
    text: str
    split: str = TRAIN
    speaker: str = ""
    domain: str = ""
    collection: str = ""  # these three by their public names
    session: str = ""
    source: str = ""
    licence: str = ""
    access: str = ""
    from_draft: bool = False  # a person corrected a machine's text

    @property
    def recording(self) -> str:
        return recording_of(self.id)

    @property
    def span(self) -> Span:
        return span_of(self.id)


def span_of(clip_id: str) -> Span:
    _, start, end, _ = clip_id.rsplit("_", 3)
    return Span(int(start), int(end))


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._lists, self._sounds = folder / "lists", folder / "sounds"

    def has(self, part: str) -> bool:
        return self._list(part).exists()

    def put_list(self, part: str, clips: Iterable[Clip]) -> None:
        _write(self._list(part), msgspec.json.encode(list(clips)))

    def put_sound(self, clip_id: str, sound: bytes) -> None:
        _write(self.sound_file(clip_id), sound)

    def sound_file(self, clip_id: str) -> Path:
        return self._sounds / recording_of(clip_id) / f"{clip_id}.flac"

    def clips(self) -> Iterator[Clip]:
        for file in sorted(self._lists.glob("*.json")):
            yield from _read(file)

    def example(self, clip: Clip) -> "Example":
        from experiments.networks.training.examples import Example

        sound = partial(read_sound, self.sound_file(clip.id))
        return Example(clip.id, clip.language, clip.text, clip.span.length / 1000, sound)

    def drop(self, is_gone: Callable[[str], bool]) -> None:
        for draft in self._lists.glob("*.partial"):
            draft.unlink(missing_ok=True)
        for file in self._lists.glob("*.json"):
            clips = _read(file)
            if len(left := [clip for clip in clips if not is_gone(clip.id)]) < len(clips):
                _write(file, msgspec.json.encode(left))
        for file in self.sound_files():
            if is_gone(file.stem):
                file.unlink(missing_ok=True)

    def sound_files(self) -> Iterator[Path]:
        """Each has its clip's id as its stem, even one that was left half written."""
        return self._sounds.glob("*/*")

    def _list(self, part: str) -> Path:
        return self._lists / f"{digest(part)}.json"


def read_sound(file: Path) -> "Sound":
    import soundfile

    samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
    return samples.mean(axis=1), rate


def _read(file: Path) -> list[Clip]:
    return msgspec.json.decode(file.read_bytes(), type=list[Clip])


def _write(file: Path, content: bytes) -> None:
    with writing(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".partial").write_bytes(content)
        file.with_suffix(".partial").replace(file)
