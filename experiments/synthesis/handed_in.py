"""Reading another system's speech, from a folder or ZIP file with a sound file for each prompt."""

import re
import shutil
import tempfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from corpus.pipeline.audio.formats import SUFFIXES
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.source import open_audio
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import unreadable
from corpus.pipeline.release.parcels import files_in
from corpus.pipeline.spans import Span
from corpus.pipeline.wording import counted
from experiments.networks.training.examples import Sound
from experiments.runs.clips import Shelf
from experiments.synthesis import sound
from experiments.synthesis.models import Utterance

_NO_FILE = "It has no file."

_UP_TO_A_NAMES_END = re.compile(r".{,255}?_[0-9]{9,12}_[0-9a-f]{6}-[0-9a-f]{4}")
_MOST_BYTES = 200 * 2**20  # of one file
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class _File(NamedTuple):
    path: PurePosixPath  # within the folder
    size: Callable[[], int]
    open: Callable[[], IO[bytes]]


def take(place: Path, called: str, prompts: Sequence[Utterance], shelf: Shelf) -> list[str]:
    """Each prompt gets its sound, or a fault. Returns notes for the user."""
    with _files_in(place, called) as files:
        by_name = _by_prompt(filter(_is_sound, files), prompts)
        _require_one_each(called, prompts, by_name)
        for prompt in prompts:
            try:
                if prompt.name not in by_name:
                    raise BadFile(_NO_FILE)
                sound.keep(shelf, prompt, _read(by_name.pop(prompt.name)[0]))
            except BadFile as error:
                prompt.fault = str(error)

    if not any(prompt.ms for prompt in prompts):
        fault = next(one.fault for one in prompts if one.fault != _NO_FILE)
        raise Refusal(f"None of the sound in {called} can be used. Of the first file: {fault}")

    others = sum(map(len, by_name.values()))
    return [f"Passed over: {counted(others, 'sound file')} for no prompt."] if others else []


def _by_prompt(files: Iterable[_File], prompts: Sequence[Utterance]) -> dict[str, list[_File]]:
    """By its name, or else "". A system may put words of its own on either side of that."""
    names = {prompt.name.lower(): prompt.name for prompt in prompts}
    by_name = defaultdict(list)
    for file in files:
        found = _UP_TO_A_NAMES_END.match(file.path.stem.lower())
        endings = (found[0][start:] for start in range(len(found[0]))) if found else ()
        by_name[next((names[one] for one in endings if one in names), "")].append(file)
    return by_name


def _require_one_each(
    called: str, prompts: Sequence[Utterance], by_name: dict[str, list[_File]]
) -> None:
    own = [by_name[prompt.name] for prompt in prompts if prompt.name in by_name]
    if not own:
        raise Refusal(
            f"No sound file in {called} is named by a test prompt's id, such as "
            f"{prompts[0].name}.wav. If the release has changed, write its prompts out again."
        )
    if twice := next((files for files in own if len(files) > 1), None):
        raise Refusal(
            f"{twice[0].path} and {twice[1].path} are for the same prompt. "
            "Give one system's speech at a time, with one file for each prompt."
        )


@contextmanager
def _files_in(place: Path, called: str) -> Iterator[list[_File]]:
    try:
        packed = None if place.is_dir() else zipfile.ZipFile(place)
    except OSError as error:
        raise Refusal(f"{called}: {unreadable(error)}") from error
    except _ZIP_ERRORS as error:
        raise Refusal(f"{called} is neither a folder nor a whole ZIP file.") from error

    if not packed:
        yield [_plain(place, name) for name in files_in(place)]
        return
    with packed:
        yield [_member(packed, one) for one in packed.infolist() if not one.is_dir()]


def _plain(folder: Path, name: str) -> _File:
    file = folder / name
    return _File(PurePosixPath(name), lambda: file.stat().st_size, lambda: file.open("rb"))


def _member(packed: zipfile.ZipFile, member: zipfile.ZipInfo) -> _File:
    path = PurePosixPath(member.filename.replace("\\", "/"))
    return _File(path, lambda: member.file_size, partial(packed.open, member))


def _is_sound(file: _File) -> bool:
    """macOS leaves a hidden file beside each, and notebooks keep copies in hidden folders."""
    is_hidden = any(part.startswith(".") for part in file.path.parts)
    return file.path.suffix.lower() in SUFFIXES and not is_hidden


def _read(file: _File) -> Sound:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, f"given{file.path.suffix.lower()}")
        try:
            if file.size() > _MOST_BYTES:
                raise BadFile(f"It has over {_MOST_BYTES // 2**20} MB.")
            with file.open() as content, copy.open("wb") as written:
                shutil.copyfileobj(content, written)
        except OSError as error:
            raise BadFile(unreadable(error)) from error
        except _ZIP_ERRORS as error:
            raise BadFile("It cannot be unpacked: it is damaged, or has a password.") from error

        info = probe(copy)
        sound.check_length(info.duration_ms)
        with open_audio(copy, info, Path(scratch, "decoded")) as source:
            return source.read(Span(0, info.duration_ms), sound.RATE), sound.RATE
