"""The files of a home that a backup holds, and putting them back."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from corpus import home
from corpus.backups.contents import Header, member_of
from corpus.pipeline.errors import Refusal

LEDGER = "removals"  # a restore only ever adds to it

_EDITED = ("settings.toml", "sheets")  # a restore leaves them just as the backup has them
_AUDIO = ("shards", "tables", "uploads", "trained", "spoken")  # a restore deletes none of them
KEPT = (LEDGER, *_EDITED, *_AUDIO)

_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class Changes:
    """What a restore will do, by paths in the home."""

    arriving: list[str]  # unpacked already, in the scratch folder
    leaving: list[str]  # to be replaced or deleted


def listed(with_audio: bool) -> list[str]:
    return _under(KEPT if with_audio else (LEDGER, *_EDITED))


def removals() -> list[str]:
    return _under([LEDGER])


def pack(backup: zipfile.ZipFile, names: Iterable[str]) -> dict[str, int]:
    """Returns each one's time of change. Audio is compressed already, or is not worth the wait."""
    times = {}
    for name in names:
        path = home.folder() / name
        with suppress(FileNotFoundError):  # a build or a removal has just deleted it
            changed_at = path.stat().st_mtime_ns
            backup.write(path, member_of(name), zipfile.ZIP_STORED)
            times[name] = changed_at
    return times


def unpack(backup: zipfile.ZipFile, header: Header, scratch: Path) -> Changes:
    """Only the files that the home lacks, or has with other content."""
    arriving, leaving = [], [name for name in _under(_EDITED) if name not in header.files]
    for name, changed_at in header.files.items():
        _check_name(name)
        member, present = backup.getinfo(member_of(name)), home.folder() / name
        if present.exists():
            if name.startswith(f"{LEDGER}/") or _is_same(present, member):
                continue
            leaving.append(name)

        draft = scratch / "arriving" / name
        draft.parent.mkdir(parents=True, exist_ok=True)
        with backup.open(member) as source, draft.open("wb") as target:
            shutil.copyfileobj(source, target, _BLOCK_BYTES)
        os.utime(draft, ns=(changed_at, changed_at))  # or the next scan would read it again
        arriving.append(name)
    return Changes(arriving, leaving)


@contextmanager
def undoing_on_failure() -> Iterator[ExitStack]:
    with ExitStack() as undo:
        yield undo
        undo.pop_all()


def put_in_place(changes: Changes, scratch: Path, undo: ExitStack) -> None:
    moves = [(home.folder() / name, scratch / "leaving" / name) for name in changes.leaving]
    moves += [(scratch / "arriving" / name, home.folder() / name) for name in changes.arriving]
    for source, target in moves:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)  # a folder of the home may be a drive of its own
        undo.callback(shutil.move, target, source)


def _under(tops: Iterable[str]) -> list[str]:
    places = [home.folder() / top for top in tops]
    paths = [path for place in places for path in (place, *place.rglob("*"))]
    whole = [path for path in paths if path.is_file() and path.suffix != ".partial"]
    return sorted(path.relative_to(home.folder()).as_posix() for path in whole)


def _check_name(name: str) -> None:
    top, *rest = PurePosixPath(name).parts or [""]
    is_inside = all(Path(part).name == part and part != ".." for part in rest)
    if top not in KEPT or not is_inside:
        raise Refusal(f"The backup holds a stray file, {name!r}. Nothing was changed.")


def _is_same(path: Path, member: zipfile.ZipInfo) -> bool:
    if path.stat().st_size != member.file_size:
        return False

    crc = 0
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            crc = zlib.crc32(block, crc)
    return crc == member.CRC
